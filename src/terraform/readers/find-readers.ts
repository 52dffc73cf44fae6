import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { isConfigurationFile, isVarFile } from '../../hcl/file-names.ts';
import { groupBy } from '../../util/group.ts';
import { UNIT_FILES } from '../terragrunt/unit-file.ts';
import { configurationOf, type Folder, hasState, type Kind, kindOf, readFolders, real } from './folders.ts';
import { searchArea } from './search-area.ts';
import { ANY, mayLeadTo } from './source-pattern.ts';

/** A folder that nothing else calls, or that has a state of its own. Its paths start from the working folder. */
export interface Reader {
  dir: string;
  kind: Kind;
  /** Those of the given files that it reads. */
  files: string[];
  /** Set if it only may read them: the file with the `source` that could not be worked out. */
  unsureAt?: string;
}

export interface Readers {
  readers: Reader[];
  /** Folders that could not be listed. */
  closed: string[];
}

const shown = (path: string): string => relative('', path) || '.';

/** The same under every name of a file: links, hard links and another letter case. */
function identityOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const { dev, ino } = statSync(path, { bigint: true });
  return ino ? `${dev} ${ino}` : real(path);
}

/** A value that is changed where it is written may be in a tfvars file, or in one that units include. */
function filesOf(folder: Folder): string[] {
  const inputs = folder.names.filter((name) => isVarFile(name) || UNIT_FILES.includes(name));
  return [
    ...configurationOf(folder),
    ...inputs.map((name) => join(folder.dir, name)),
    ...folder.reads.filter((path) => !path.includes(ANY)),
  ];
}

/**
 * The root modules and Terragrunt units, other than `named`, that read any of `files`: as their own, through a link,
 * or through module calls of any depth. `search-area.ts` says where it looks.
 * In `checkouts`, which are repositories of modules, only a state makes a folder a root.
 */
export async function findReaders(
  files: readonly string[],
  named: readonly string[],
  checkouts: readonly string[] = [],
): Promise<Readers> {
  const existing = files.filter((file) => existsSync(file));
  if (existing.length === 0) return { readers: [], closed: [] };
  const own = named.map(real);
  const area = searchArea([...own, ...existing.map((file) => dirname(real(file)))]);
  const folders = await readFolders(area);
  const edges = folders.flatMap((caller) => caller.calls.map((call) => ({ ...call, caller })));
  const byTarget = groupBy(edges, ({ target }) => target);
  const open = edges.filter(({ path }) => path.includes(ANY));
  const configuration = folders.flatMap((folder) => filesOf(folder).map((path) => ({ folder, path })));
  const holders = groupBy(configuration, ({ path }) => identityOf(path));

  /** A folder with a state is taken for a callee only if the source's last part says so. */
  const unsureCallsOf = (folder: Folder): typeof edges =>
    open.filter(
      ({ path, caller }) =>
        caller !== folder && mayLeadTo(path, caller.dir, folder.dir) && !(hasState(folder) && /\0[/.]*$/.test(path)),
    );

  const reached = new Map<Folder, Pick<Reader, 'files' | 'unsureAt'>>();
  /** Folders whose files serve others: through a link, or through a call that is not known. */
  const suppliers = new Set<Folder>();
  function reach(folder: Folder, file: string, unsureAt?: string): void {
    const known = reached.get(folder);
    if (known?.files.includes(file) && (unsureAt || !known.unsureAt)) return;
    const files = [...new Set([...(known?.files ?? []), file])];
    reached.set(folder, { files, unsureAt: known && !known.unsureAt ? undefined : unsureAt });
    for (const { caller } of byTarget.get(folder.dir) ?? []) reach(caller, file, unsureAt);
    for (const call of unsureCallsOf(folder)) reach(call.caller, file, unsureAt ?? shown(call.file));
  }
  for (const file of existing) {
    const copies = holders.get(identityOf(file)) ?? [];
    for (const { folder, path } of copies) {
      reach(folder, file);
      const isLinkedTo = real(path) === path && copies.some((copy) => real(copy.path) !== copy.path);
      if (isLinkedTo || unsureCallsOf(folder).some(({ caller }) => own.includes(caller.dir))) suppliers.add(folder);
    }
    // A unit may work out the folder of a file that it reads. A path with no known name would fit every file.
    const isInclude = file.endsWith('.hcl') && !UNIT_FILES.includes(basename(file));
    const mayBe = (path: string): boolean => /\0.*\.\w+$/.test(path) && mayLeadTo(path, '', real(file));
    for (const folder of isConfigurationFile(basename(file))
      ? []
      : folders.filter(
          ({ reads, includes }) => reads.some(mayBe) || (isInclude && includes.some((it) => it.endsWith(ANY))),
        ))
      reach(folder, file, shown(join(folder.dir, 'terragrunt.hcl')));
  }

  const readers = [...reached].flatMap(([folder, how]): Reader[] => {
    const uses = { isCalled: byTarget.has(folder.dir), supplies: suppliers.has(folder) };
    if (!hasState(folder) && checkouts.some((dir) => isInside(folder.dir, real(dir)))) {
      const isEdited = how.files.some((file) => dirname(real(file)) === folder.dir);
      return isEdited || uses.isCalled ? [] : [{ dir: shown(folder.dir), kind: 'library', ...how }];
    }
    const kind = own.includes(folder.dir) ? undefined : kindOf(folder, area.top, uses);
    return kind ? [{ dir: shown(folder.dir), kind, ...how }] : [];
  });
  return { readers: readers.sort((left, right) => (left.dir < right.dir ? -1 : 1)), closed: area.closed.map(shown) };
}
