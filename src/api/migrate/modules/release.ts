// Whether a checkout is something that a caller can be pinned to.
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isConfigurationFile } from '../../../hcl/file-names.ts';
import { Sources } from '../../../hcl/sources.ts';
import type { Message } from '../../../migrate/engine/report.ts';
import { listOf } from '../../../rules/wording.ts';
import { servedBy } from '../../../terraform/git.ts';
import { isInside } from '../../../files/find-up.ts';
import { type ModuleCheckout, versionOfTag } from './checkouts.ts';
import { type EditedPackage, textsIn } from './downloads.ts';

/** Its strings and tokens, without the comments and blanks between them. */
const codeOf = (text = ''): string =>
  (text.match(/<<-?(\w+)\r?\n[^]*?\n[ \t]*\1\b|"(?:\\.|[^"\\\n])*"|\/\*[^]*?\*\/|(?:#|\/\/).*|[\w.-]+|\S/g) ?? [])
    .filter((token) => !/^(#|\/[/*])/.test(token))
    .join(' ')
    .replaceAll('\r', '');

/** The files in which a checkout is not the download with its edits. `moduleDirs` are the folders that were read. */
export function differences({ dir, files }: EditedPackage, checkout: ModuleCheckout, moduleDirs: string[]): string[] {
  const migrated = new Sources(new Map(files.map(({ path, after }) => [join(dir, path), after])));
  return moduleDirs
    .filter((folder) => isInside(folder, dir))
    .flatMap((folder) => {
      const twin = join(checkout.dir, relative(dir, folder));
      const [expected, found] = [textsIn(folder, migrated), textsIn(twin)];
      const names = [...new Set([...expected.keys(), ...found.keys()])];
      return names
        .filter((name) => codeOf(expected.get(name)) !== codeOf(found.get(name)))
        .map((name) => join(twin, name));
    });
}

/** A root module that lies in the checkout is the migration's own, and so are its changes. */
export function uncommitted(
  { dir, commit, changed, untracked }: ModuleCheckout,
  moduleDirs: string[],
  rootDirs: string[],
): Message | undefined {
  const isRead = (path: string): boolean => moduleDirs.some((folder) => resolve(folder) === resolve(dirname(path)));
  const isRoots = (path: string): boolean => rootDirs.some((root) => isInside(root, dir) && isInside(path, root));
  const dirty = [
    ...changed.filter((path) => isRead(path) || !isRoots(path)),
    ...untracked.filter((path) => isRead(path) && isConfigurationFile(basename(path))),
  ];
  if (dirty.length === 0 && commit) return undefined;
  const message = `The checkout ${dir} has changes that are not committed, in ${listOf(dirty, 3)}. No caller would get them.`;
  return { message, help: 'Commit, tag and push them, or take them back. Then upgrade again.' };
}

/** The tag, commit or registry version that gives what the checkout holds, or why there is none. */
export async function releaseOf(checkout: ModuleCheckout): Promise<string | Message> {
  const { dir, source, remote, commit = '', ownTags } = checkout;
  const served = await servedBy(checkout, remote);
  if (!served) {
    const message = `The remote ${remote} of ${dir} does not answer, so it is not known whether it has the checkout's commit.`;
    return { message, help: `Make \`git ls-remote ${remote}\` work there without a prompt, and upgrade again.` };
  }
  const [version] = served.tags.flatMap((tag) => versionOfTag(tag) ?? []);
  const tag = served.tags.find(versionOfTag) ?? served.tags[0];
  const release = source.kind === 'registry' ? version : (tag ?? (served.hasCommit ? commit : undefined));
  if (release !== undefined) return release;
  const own = source.kind === 'registry' ? ownTags.find(versionOfTag) : ownTags[0];
  const what = source.kind === 'registry' ? 'a version tag of its commit' : `its commit ${commit.slice(0, 12)}`;
  return {
    message: `The checkout ${dir} is not released: ${source.address} cannot serve it without ${what}.`,
    help: own
      ? `Run \`git push ${remote} ${own}\` there, and upgrade again.`
      : 'Tag the commit with a version, push the tag, and upgrade again.',
  };
}

/** The next major version, since callers must migrate their state to use it. */
export function nextTag({ tags }: ModuleCheckout): string {
  const majors = tags.flatMap((tag) => /^v?(\d+)(\.\d+){0,2}(-|$)/.exec(tag)?.[1] ?? []).map(Number);
  const prefix = tags.some((tag) => /^\d+\./.test(tag)) ? '' : 'v';
  return `${prefix}${Math.max(0, ...majors) + 1}.0.0`;
}
