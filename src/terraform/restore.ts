import { dirname, join } from 'node:path';
import { uninterrupted } from '../util/interruption.ts';
import { localStore } from './backend/local-store.ts';
import { openStates } from './backend/open-states.ts';
import { RemoteBackend } from './backend/remote-backend.ts';
import { LOCK_FILE } from '../hcl/lock-file.ts';
import { findReaders, type Reader } from './readers/find-readers.ts';
import { lastWrite, requireWhole, writtenRoots } from './last-write.ts';
import { UnitBackend } from './terragrunt/backend.ts';
import { openUnitStates } from './terragrunt/states.ts';
import { readUnit } from './terragrunt/unit.ts';
import { needsTerragrunt } from './terragrunt/command.ts';
import { remembered } from '../util/memo.ts';
import { InputError } from '../util/errors.ts';
import { folderHolding, isInside } from '../files/find-up.ts';
import { placeOf, readCopy, readJournals, realPathOf, rootsOf, type Journal } from '../files/journal.ts';
import { asOnlyWriter } from '../files/only-writer.ts';
import { fileStore, namedAmongRoots, sameBytes, type Store, type StoreId } from '../files/store.ts';
import { positionOf, transact, undo, whileAllLocked, type Change } from '../files/transaction.ts';

export type Restoration =
  | { outcome: 'restored'; time: string; names: string[]; needsInit: boolean }
  | { outcome: 'recovered'; time: string }
  | { outcome: 'refused'; names: string[]; backups: string }
  | { outcome: 'shared'; readers: Reader[] };

/** `dir` is the root that keeps the write's journal. */
export type PlacedRestoration = Restoration & { dir: string };

const dirsOf = (journal: Journal): string[] => rootsOf(journal).map(({ dir }) => dir);

const backendOf = (root: string): RemoteBackend =>
  needsTerragrunt(root) ? new UnitBackend(root) : new RemoteBackend(root);

function changesOf(journal: Journal): Change[] {
  const backends = new Map<string, RemoteBackend>();
  function storeOf(id: StoreId, root: string): Store {
    if (id.kind === 'workspace') return remembered(backends, root, backendOf).storeOf(id.workspace);
    const path = placeOf(journal.dir, id.path);
    return id.kind === 'file' ? fileStore(path) : localStore(path, root);
  }
  return journal.entries.map((entry) => {
    const { before, after, root: way = '.', ...id } = entry;
    const root = placeOf(journal.dir, way);
    const store = journal.roots ? namedAmongRoots(storeOf(id, root), root) : storeOf(id, root);
    return { store, root, before: readCopy(journal, before), after: readCopy(journal, after) };
  });
}

/** Undoes a write that was killed, and returns its journal. Call it before reading anything that will be written. */
export async function recover(dir: string, onWarning?: (message: string) => void): Promise<Journal | undefined> {
  function unfinished(): Journal | undefined {
    const journal = readJournals(dir).findLast(({ status }) => status === 'writing');
    return journal && requireWhole(journal);
  }
  const seen = unfinished();
  if (!seen) return undefined;
  return asOnlyWriter(dirsOf(seen), async () => {
    const journal = unfinished();
    if (journal?.folder !== seen.folder) return undefined;
    const changes = changesOf(journal);
    await whileAllLocked(changes, () => uninterrupted(() => undo(journal, changes)));
    onWarning?.(`undid the unfinished write of ${journal.time}.`);
    return journal;
  });
}

function keyOf(id: StoreId): string {
  return 'path' in id ? realPathOf(id.path) : id.workspace;
}

/** A workspace first applied after the write has the new schema, and old HCL would not fit it. */
async function newWorkspaces(dir: string, changes: Change[]): Promise<string[]> {
  const files = changes.filter(({ store }) => store.id.kind === 'file');
  if (files.length === 0 || files.length === changes.length) return [];
  const known = new Set(changes.flatMap(({ root, store }) => (root === dir ? [keyOf(store.id)] : [])));
  const { states } = needsTerragrunt(dir) ? await openUnitStates(await readUnit(dir)) : await openStates(dir);
  return states.filter(({ store }) => !known.has(keyOf(store.id))).map(({ store }) => store.name);
}

/** With the old lock file, `init` selects the old provider again, even under a constraint that allows the new one. */
async function lockFileChanges(journal: Journal, dir: string, copy: string | undefined): Promise<Change[]> {
  const store = fileStore(join(dir, LOCK_FILE));
  const [before, after] = [await store.read(), readCopy(journal, copy)];
  return after && !sameBytes(before, after) ? [{ store, before, after }] : [];
}

/** The repositories of `files` that hold none of the write's roots, as a checkout that `--module` named. */
function checkoutsOf(files: string[], roots: string[]): string[] {
  const repositories = new Set(files.flatMap((file) => folderHolding('.git', dirname(realPathOf(file))) ?? []));
  return [...repositories].filter((top) => !roots.some((root) => isInside(realPathOf(root), top)));
}

async function reverse(journal: Journal, changes: Change[]): Promise<Restoration> {
  const reversals: Change[] = [];
  const blocking: string[] = [];
  for (const change of changes) {
    const current = await change.store.read();
    const position = positionOf(change, current);
    if (position === 'new') reversals.push({ ...change, before: current, after: change.before });
    else if (position !== 'old') blocking.push(change.store.name);
  }
  const dirs = dirsOf(journal);
  for (const dir of blocking.length === 0 ? dirs : []) blocking.push(...(await newWorkspaces(dir, changes)));
  if (blocking.length > 0) return { outcome: 'refused', names: blocking, backups: journal.folder };

  const files = reversals.flatMap(({ store: { id } }) => (id.kind === 'file' ? [id.path] : []));
  const found = await findReaders(files, dirs, checkoutsOf(files, dirs));
  const readers = found.readers.filter(({ kind }) => kind !== 'library');
  if (readers.length > 0) return { outcome: 'shared', readers };

  for (const { dir, lockFile } of rootsOf(journal)) reversals.push(...(await lockFileChanges(journal, dir, lockFile)));
  await transact(reversals, { roots: dirs.map((dir) => ({ dir })), restores: journal.number });
  const names = reversals.map(({ store }) => store.name);
  const needsInit = names.some((name) => /\.(tf|tofu|hcl)(\.json)?$/.test(name));
  return { outcome: 'restored', time: journal.time, names, needsInit };
}

/**
 * Undoes the last write in `dirs`, in every root that took part, as a transaction of its own. A second call undoes the
 * write before that.
 */
export async function restore(...dirs: string[]): Promise<PlacedRestoration> {
  const named = new Map<string, string[]>();
  for (const dir of dirs) named.set(dir, await writtenRoots(dir));
  let recovered: Journal | undefined;
  for (const dir of [...named.values()].flat()) {
    const killed = await recover(dir);
    if (killed && killed.restores === undefined) recovered = killed;
  }
  if (recovered) return { outcome: 'recovered', time: recovered.time, dir: recovered.dir };
  // Before anything is created in a folder that may be the wrong one.
  const journal = lastWrite(named);
  return asOnlyWriter(dirsOf(journal), async () => {
    if (lastWrite(named).folder !== journal.folder)
      throw new InputError('Another tfpx has just written. Run the command again.');
    const changes = changesOf(journal);
    return { ...(await whileAllLocked(changes, () => reverse(journal, changes))), dir: journal.dir };
  });
}
