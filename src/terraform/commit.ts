import { join } from 'node:path';
import { LOCK_FILE } from '../hcl/lock-file.ts';
import { InputError } from '../util/errors.ts';
import { refuseCaches } from '../files/caches.ts';
import { readJournals, realPathOf } from '../files/journal.ts';
import { asOnlyWriter } from '../files/only-writer.ts';
import { decodeText } from '../files/read.ts';
import { fileStore, type Store } from '../files/store.ts';
import { transact, whileAllLocked, type Change } from '../files/transaction.ts';
import { encodeLike } from '../files/write.ts';

export interface FileEdit {
  path: string;
  /** As `readText` gave it. `undefined` makes a new file. */
  before: string | undefined;
  after: string;
}

export interface StateEdit {
  /** Whose state it is. By default, that of `dir`. */
  root?: string;
  store: Store;
  /** Empty for the first state of a local backend. */
  before: string;
  after: string;
}

export interface Commit {
  /** Where the backups go, and what `restore` is given. */
  dir: string;
  /** The other roots of a joint write. `restore` undoes it from any of them. */
  others?: readonly string[];
  files?: readonly FileEdit[];
  /** Name the unchanged workspaces too: an apply in one of them stops this write, and a later restore. */
  states?: readonly StateEdit[];
}

/** Modules may share one file through links. */
function distinctFiles(files: readonly FileEdit[]): FileEdit[] {
  const byRealPath = new Map<string, FileEdit>();
  for (const file of files) {
    const twin = byRealPath.get(realPathOf(file.path));
    if (twin && twin.after !== file.after) {
      throw new InputError(`${twin.path} and ${file.path} are one file, but need different edits. Make one a copy.`);
    }
    byRealPath.set(realPathOf(file.path), twin ?? file);
  }
  return [...byRealPath.values()].filter(({ before, after }) => before !== after);
}

function changedMeanwhile(store: Store): InputError {
  return new InputError(`${store.name} changed while tfpx ran, so nothing was written. Run the command again.`);
}

async function fileChange({ path, before, after }: FileEdit): Promise<Change> {
  const store = fileStore(path);
  const current = await store.read();
  if ((current && decodeText(current)) !== before) throw changedMeanwhile(store);
  return { store, before: current, after: encodeLike(current, after, path) };
}

async function stateChange({ root, store, before, after }: StateEdit): Promise<Change> {
  const current = await store.read();
  const text = current ? decodeText(current) : '';
  if (text !== before && !(text && store.same(Buffer.from(text), Buffer.from(before)))) throw changedMeanwhile(store);
  // Terraform reads no byte order mark in a state.
  return { root, store, before: current, after: before === after ? current : Buffer.from(after) };
}

/** Writes everything or nothing. Returns the folder of the backups, or `undefined` if there was nothing to write. */
export async function commit({ dir, others = [], files = [], states = [] }: Commit): Promise<string | undefined> {
  const edited = distinctFiles(files);
  if (edited.length === 0 && states.every(({ before, after }) => before === after)) return undefined;
  const dirs = [dir, ...others];
  refuseCaches([...dirs, ...edited.map(({ path }) => path)]);

  async function write(): Promise<string> {
    const unfinished = dirs.find((root) => readJournals(root).some(({ status }) => status === 'writing'));
    if (unfinished !== undefined) {
      throw new InputError(`An earlier write in ${unfinished} did not finish. Run \`tfpx restore\` there first.`);
    }
    // States go first, since a backend is the likeliest to refuse.
    const changes: Change[] = [];
    for (const state of states) changes.push(await stateChange(state));
    for (const file of edited) changes.push(await fileChange(file));
    const roots = await Promise.all(
      dirs.map(async (root) => ({
        dir: root,
        lockFile: edited.length > 0 ? await fileStore(join(root, LOCK_FILE)).read() : undefined,
      })),
    );
    return (await transact(changes, { roots })).folder;
  }

  return asOnlyWriter(dirs, () => whileAllLocked(states, write));
}
