import { join, relative, sep } from 'node:path';
import { isConfigurationFile } from '../../../hcl/file-names.ts';
import { parseModuleSource } from '../../../hcl/module-source.ts';
import type { FolderChoice, RemoteCall } from '../../../hcl/module-tree.ts';
import { Sources } from '../../../hcl/sources.ts';
import type { FileChange } from '../../../migrate/engine/config/edit-config.ts';
import { satisfies } from '../../../terraform/version-constraint.ts';
import { isInside } from '../../../files/find-up.ts';
import { remembered } from '../../../util/memo.ts';

/** The top of the repository or archive whose `//subdir` is `dir`. */
export function packageDirOf(dir: string, source: string): string {
  const { subdir } = parseModuleSource(source);
  return subdir ? join(dir, ...subdir.split('/').map(() => '..')) : dir;
}

/** Whether `init` ran before the call last changed, so that the download is not what it names. */
export function isStale({ source, version, download }: Omit<RemoteCall, 'dir'>): boolean {
  if (download?.version && version) return !satisfies(download.version, version);
  const [now, then] = [source, download?.source ?? source].map(parseModuleSource);
  return now?.kind === 'git' && then?.kind === 'git' && (now.ref !== then.ref || now.subdir !== then.subdir);
}

/** The configuration files of a folder, by name. */
export function textsIn(dir: string, sources: Sources = new Sources()): Map<string, string> {
  return new Map(
    sources
      .list(dir)
      .filter(isConfigurationFile)
      .map((name) => [name, sources.read(join(dir, name)) ?? '']),
  );
}

/** Each call has a download of its own. Those that are alike are read as one, so that its edits serve all their guests. */
export function sharingDownloads(): FolderChoice {
  const packages = new Map<string, string[]>();
  const contentOf = (dir: string): string => JSON.stringify([...textsIn(dir)]);
  return ({ source, download }) => {
    if (!download) return undefined;
    const { id, subdir } = parseModuleSource(source);
    const known = remembered(
      packages,
      JSON.stringify([id, parseModuleSource(download.source ?? source).ref, download.version]),
      () => [],
    );
    const twin = known.map((dir) => join(dir, subdir)).find((dir) => contentOf(dir) === contentOf(download.dir));
    if (twin === undefined) known.push(packageDirOf(download.dir, source));
    return twin ?? download.dir;
  };
}

/** The edits of one download or checkout, with paths from its top, and the calls that lead there. */
export interface EditedPackage {
  dir: string;
  calls: [RemoteCall, ...RemoteCall[]];
  files: FileChange[];
}

export function editedPackages(calls: RemoteCall[], files: FileChange[]): EditedPackage[] {
  const packages = new Map<string, EditedPackage>();
  for (const call of calls) {
    const dir = call.dir && packageDirOf(call.dir, call.source);
    const known = dir ? packages.get(dir) : undefined;
    if (known) known.calls.push(call);
    else if (dir) packages.set(dir, { dir, calls: [call], files: [] });
  }
  const innermostFirst = [...packages.values()].sort((one, other) => other.dir.length - one.dir.length);
  for (const file of files) {
    const owner = innermostFirst.find(({ dir }) => isInside(file.path, dir));
    if (!owner) throw new Error(`${file.path} belongs to no module call.`);
    owner.files.push({ ...file, path: relative(owner.dir, file.path).replaceAll(sep, '/') });
  }
  return [...packages.values()];
}
