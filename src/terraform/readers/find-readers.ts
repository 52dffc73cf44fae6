import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { isFolder, namesIn } from '../../files/read.ts';
import { isConfigurationFile, isVarFile } from '../../hcl/file-names.ts';
import { groupBy } from '../../util/group.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import { type Call, type Calls, callsOf, UNIT_FILES } from './calls.ts';
import { searchArea, type SearchArea } from './search-area.ts';
import { ANY, mayLeadTo } from './source-pattern.ts';

/** A folder that nothing else calls, or that has a state of its own. Its paths start from the working folder. */
export interface Reader {
  dir: string;
  /** A `library` is a module or an example that shows no sign of a state. */
  kind: 'root' | 'unit' | 'library';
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

interface Folder extends Omit<Calls, 'calls'> {
  dir: string;
  names: string[];
  /** `target` is the real folder, where the path is known and leads to one. */
  calls: (Call & { target?: string })[];
}

const LIBRARY_FOLDER = /^_?(modules|examples?)$/;

const real = (path: string): string => realpathSync.native(path);
const shown = (path: string): string => relative('', path) || '.';
const isUnit = ({ names }: Folder): boolean => UNIT_FILES.some((name) => names.includes(name));
const configurationOf = ({ dir, names }: Folder): string[] =>
  names.filter(isConfigurationFile).map((name) => join(dir, name));

/** The same under every name of a file: links, hard links and another letter case. */
function identityOf(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const { dev, ino } = statSync(path, { bigint: true });
  return ino ? `${dev} ${ino}` : real(path);
}

function hasState(folder: Folder): boolean {
  const { dir, names, hasBackend } = folder;
  const isState = (name: string): boolean => /\.tfstate(\.d)?$/.test(name);
  return hasBackend || isUnit(folder) || names.some(isState) || existsSync(join(dir, '.terraform/terraform.tfstate'));
}

/** Weaker than a state: `validate` leaves the same in a module. */
const wasRun = ({ names }: Folder): boolean =>
  names.some((name) => name === LOCK_FILE || name === '.terraform' || isVarFile(name));

/** The folders with configuration in the area, and whatever they call outside it. */
async function readFolders(area: SearchArea): Promise<Folder[]> {
  const queue = new Map(area.folders);
  const folders: Folder[] = [];
  for (const [dir, names] of queue) {
    if (!names.some((name) => isConfigurationFile(name) || UNIT_FILES.includes(name))) continue;
    const found = await callsOf(dir, names);
    // Outside the project, a folder that may call anything is someone else's.
    const calls = found.calls
      .filter(({ path }) => path !== ANY || isInside(dir, area.top))
      .map((call) => ({
        ...call,
        target: isFolder(resolve(dir, call.path)) ? real(resolve(dir, call.path)) : undefined,
      }));
    for (const { target } of calls) {
      if (target && !queue.has(target)) queue.set(target, namesIn(target));
    }
    folders.push({ ...found, dir, names, calls });
  }
  // A parent's terragrunt.hcl that units include is not one of them.
  const included = new Set(folders.flatMap(({ includes }) => includes));
  return folders.filter(
    ({ dir, names }) => names.some(isConfigurationFile) || !included.has(join(dir, 'terragrunt.hcl')),
  );
}

/**
 * The root modules and Terragrunt units, other than `named`, that read any of `files`: as their own, through a link,
 * or through module calls of any depth. `search-area.ts` says where it looks.
 */
export async function findReaders(files: readonly string[], named: readonly string[]): Promise<Readers> {
  const existing = files.filter((file) => existsSync(file));
  if (existing.length === 0) return { readers: [], closed: [] };
  const own = named.map(real);
  const area = searchArea([...own, ...existing.map((file) => dirname(real(file)))]);
  const folders = await readFolders(area);
  const edges = folders.flatMap((caller) => caller.calls.map((call) => ({ ...call, caller })));
  const byTarget = groupBy(edges, ({ target }) => target);
  const open = edges.filter(({ path }) => path.includes(ANY));
  const configuration = folders.flatMap((folder) => configurationOf(folder).map((path) => ({ folder, path })));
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
  }

  function kindOf(folder: Folder): Reader['kind'] | undefined {
    if (hasState(folder)) return isUnit(folder) ? 'unit' : 'root';
    if (byTarget.has(folder.dir) || (suppliers.has(folder) && !wasRun(folder))) return undefined;
    const steps = relative(area.top, folder.dir).split(sep);
    return steps.some((step) => LIBRARY_FOLDER.test(step)) ? 'library' : 'root';
  }
  const readers = [...reached].flatMap(([folder, how]) => {
    const kind = own.includes(folder.dir) ? undefined : kindOf(folder);
    return kind ? [{ dir: shown(folder.dir), kind, ...how }] : [];
  });
  return { readers: readers.sort((left, right) => (left.dir < right.dir ? -1 : 1)), closed: area.closed.map(shown) };
}
