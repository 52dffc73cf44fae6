// https://developer.hashicorp.com/terraform/language/modules/sources, and Terragrunt's `tfr://`.

/** The `source` of a module that is downloaded. */
export interface ModuleSource {
  /** `other` is an archive, a bucket or Mercurial. */
  kind: 'git' | 'registry' | 'other';
  /** The same for every spelling of one repository or registry module. */
  id: string;
  /** As it is written, less `//subdir`, the query and credentials. */
  address: string;
  /** What `git clone` takes, without credentials. */
  url?: string;
  subdir: string;
  /** A git source's `ref`, or the `version` of a `tfr://` one. */
  ref?: string;
}

const SCHEME = /^([a-z][a-z\d+]*):\/\//i;
const SCP = /^(?:[^@/:]+@)?([^/:]{2,}):(?!\/\/)(.*)$/;
const SHORTHAND = /^((?:github\.com|bitbucket\.org|gitlab\.com)\/[^/]+\/[^/]+)\/?(.*)$/i;
const REGISTRY = /^(?:([^/]*[.:][^/]*)\/)?([\w-]+\/[\w-]+\/\w+)$/;
const PUBLIC_REGISTRY = /^(registry\.(terraform\.io|opentofu\.org))?$/i;

/** An SSH user is no secret, and is needed. An HTTP user may be a token. */
function withoutCredentials(address: string): string {
  return address.replace(/(\w+):\/\/([^/]*)@/, (_, scheme: string, user: string) =>
    /ssh/i.test(scheme) ? `${scheme}://${user.split(':')[0]}@` : `${scheme}://`,
  );
}

/** One name for a repository, whether it is reached by SSH, HTTPS or a path. */
export function repositoryId(url: string): string {
  const trimmed = url.replace(/\/?(\.git)?\/*$/, '');
  if (/^file:\/\/|^[/.]|^\w:[/\\]/i.test(trimmed)) return trimmed.replace(/^file:\/\//i, '');
  const place = SCHEME.test(trimmed)
    ? trimmed.replace(SCHEME, '').replace(/^([^/]*@)?([^/:]*)(:\d+(?=\/)|:)?/, '$2/')
    : trimmed.replace(SCP, '$1/$2');
  return place.replace(/\/+/g, '/').toLowerCase();
}

export function parseModuleSource(source: string): ModuleSource {
  const [path = '', query] = source.trim().split(/\?(.*)/s);
  const [, whole = '', inner = ''] = /^((?:.*?:\/\/\/?)?.*?)(?:\/\/(.*))?$/s.exec(path) ?? [];
  const [, shorthand, deeper = ''] = SHORTHAND.exec(whole) ?? [];
  const address = withoutCredentials(shorthand && !/^gitlab/i.test(whole) ? shorthand : whole);
  const subdir = [address === shorthand ? deeper : '', inner]
    .join('/')
    .split('/')
    .filter((part) => part && part !== '.')
    .join('/');
  const parameter = (name: string): string | undefined =>
    new URLSearchParams(query?.replaceAll('+', '%2B')).get(name) || undefined;

  const [, host = '', name] = (!shorthand && REGISTRY.exec(address.replace(/^tfr:\/\/\/?/, ''))) || [];
  if (name && !/::|@/.test(address)) {
    const id = `registry ${PUBLIC_REGISTRY.test(host) ? '' : `${host}/`}${name}`.toLowerCase();
    return { kind: 'registry', id, address, subdir, ref: parameter('version') };
  }
  if (!shorthand && !/^git(::|@|:\/\/)/.test(address)) return { kind: 'other', id: address, address, subdir };
  const bare = address.replace(/^git::/, '');
  const url = SHORTHAND.test(bare) ? `https://${bare}` : bare;
  return { kind: 'git', id: repositoryId(url), address, url, subdir, ref: parameter('ref') };
}

export const isCommitId = (ref: string): boolean => /^[\da-f]{7,64}$/i.test(ref);

/** A git or `tfr://` source at another ref or version. All else stays as it is written, credentials too. */
export function pinnedSource(source: string, ref: string): string {
  const [path = '', query = ''] = source.split(/\?(.*)/s);
  const name = source.startsWith('tfr://') ? 'version' : 'ref';
  const pin = `${name}=${encodeURIComponent(ref).replaceAll('%2F', '/')}`;
  // A shallow clone takes only a branch or a tag.
  const kept = query.split('&').filter((each) => each && !(isCommitId(ref) && each.startsWith('depth=')));
  const pinned = kept.map((each) => (each.startsWith(`${name}=`) ? pin : each));
  return `${path}?${(pinned.includes(pin) ? pinned : [...pinned, pin]).join('&')}`;
}
