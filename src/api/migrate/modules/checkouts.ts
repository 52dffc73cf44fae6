import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isFolder } from '../../../files/read.ts';
import { isCommitId, type ModuleSource, parseModuleSource, repositoryId } from '../../../hcl/module-source.ts';
import type { RemoteCall } from '../../../hcl/module-tree.ts';
import { refOf } from '../../../migrate/engine/config/module-pins.ts';
import { type Checkout, readCheckout } from '../../../terraform/git.ts';
import { InputError } from '../../../util/errors.ts';

/** What one `--module` names. */
export interface ModuleCheckout extends Checkout {
  source: ModuleSource;
  /** The remote that `init` gets the module from. For a registry, the one that it is taken to publish from. */
  remote: string;
}

/** `v1.2.0` and `1.2.0` are both version 1.2.0 to a registry. */
export const versionOfTag = (tag: string): string | undefined => /^v?(\d+\.\d+\.\d+(-[\w.-]+)?)$/.exec(tag)?.[1];

export function splitAssignment(assignment: string): [ModuleSource, string] {
  const [, source, dir] = /^(.+)=([^=]+)$/s.exec(assignment) ?? [];
  // It is not echoed, since a source may hold a password.
  if (!source || !dir) throw new InputError('Write each --module as SOURCE=DIR.');
  const parsed = parseModuleSource(source);
  const isUrl = parsed.kind === 'other' && /^(https?|ssh|file):\/\//.test(source);
  return [isUrl ? parseModuleSource(`git::${source}`) : parsed, dir];
}

/** A repository on this machine may be reached through links, or by a path from the checkout. */
function isRepository(url: string, { id }: ModuleSource, dir: string): boolean {
  const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
  const own = repositoryId(url);
  return own === id || (/^[/.]/.test(own) && real(resolve(dir, own)) === real(id));
}

async function openCheckout(assignment: string): Promise<ModuleCheckout> {
  const [source, given] = splitAssignment(assignment);
  if (source.kind === 'other')
    throw new InputError(`--module takes a git or registry source, which ${source.address} is not.`);
  if (!isFolder(given)) throw new InputError(`--module ${source.address}: what follows the last = is not a folder.`);
  const dir = relative('', realpathSync.native(given)) || '.';
  const checkout = await readCheckout(dir);
  const candidates = checkout.remotes.filter(({ name, url }) =>
    source.kind === 'git' ? isRepository(url, source, dir) : name !== '.',
  );
  const remote = (candidates.find(({ name }) => name === 'origin') ?? candidates[0])?.name;
  if (remote === undefined && source.kind === 'git') {
    throw new InputError(
      `${dir} is not a checkout of ${source.address}: none of its remotes has that URL. Name one that is. If this is a fork or a mirror of it, run \`git remote add upstream ${source.url}\` there.`,
    );
  }
  return { ...checkout, source, remote: remote ?? '.' };
}

export async function openCheckouts(assignments: readonly string[]): Promise<ModuleCheckout[]> {
  const checkouts: ModuleCheckout[] = [];
  for (const assignment of assignments) {
    const checkout = await openCheckout(assignment);
    const twin = checkouts.find(({ source }) => source.id === checkout.source.id);
    if (twin && twin.dir !== checkout.dir)
      throw new InputError(`--module names two checkouts of ${twin.source.address}.`);
    if (!twin) checkouts.push(checkout);
  }
  return checkouts;
}

export function checkoutOf(
  call: Pick<RemoteCall, 'source'>,
  checkouts: readonly ModuleCheckout[],
): ModuleCheckout | undefined {
  return checkouts.find(({ source }) => source.id === parseModuleSource(call.source).id);
}

export const folderIn = ({ dir }: Checkout, call: Pick<RemoteCall, 'source'>): string =>
  join(dir, parseModuleSource(call.source).subdir);

/** Whether a call names the very commit of the checkout. */
export function isPinnedTo(call: RemoteCall, { source, commit, ownTags }: ModuleCheckout): boolean {
  const ref = refOf(call)?.replace(/^(refs\/)?tags\//, '');
  if (ref === undefined) return false;
  if (source.kind === 'registry') return ownTags.some((tag) => versionOfTag(tag) === (versionOfTag(ref) ?? ref));
  return ownTags.includes(ref) || (isCommitId(ref) && commit?.startsWith(ref.toLowerCase()) === true);
}

/** Refuses a checkout that does not serve the calls. A registry's address names no repository, so there its tags tell. */
export function assertServes(checkout: ModuleCheckout, calls: RemoteCall[], all: RemoteCall[]): void {
  const { dir, source, tags } = checkout;
  if (calls.length === 0) {
    const known = [...new Set(all.map((call) => parseModuleSource(call.source).address))];
    const others = known.length > 0 ? `The downloaded ones are ${known.join(', ')}.` : 'None is downloaded.';
    throw new InputError(`No module call has the source ${source.address}, which --module names. ${others}`);
  }
  for (const call of calls) {
    if (call.dir === undefined)
      throw new InputError(
        `${folderIn(checkout, call)} holds no .tf file, so ${dir} does not have what ${call.name} calls.`,
      );
    const version = source.kind === 'registry' ? (refOf(call) ?? call.download?.version) : undefined;
    if (version && !tags.some((tag) => versionOfTag(tag) === version)) {
      throw new InputError(
        `${dir} has no tag for version ${version} of ${source.address}, so it may be a checkout of something else. If it is the right one, run \`git fetch --tags\` there.`,
      );
    }
  }
}
