import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { localStore } from './backend/local-store.ts';
import { openStates } from './backend/open-states.ts';
import { RemoteBackend } from './backend/remote-backend.ts';
import { LOCK_FILE } from '../hcl/lock-file.ts';
import { findReaders, type Reader } from './readers/find-readers.ts';
import { InputError } from '../util/errors.ts';
import { asOnlyWriter, readCopy, readJournals, realPathOf, type Journal } from '../files/journal.ts';
import { fileStore, sameBytes, type Store, type StoreId } from '../files/store.ts';
import { positionOf, transact, undo, whileAllLocked, type Change } from '../files/transaction.ts';

export type Restoration =
  | { outcome: 'restored'; time: string; names: string[]; needsInit: boolean }
  | { outcome: 'recovered'; time: string }
  | { outcome: 'refused'; names: string[]; backups: string }
  | { outcome: 'shared'; readers: Reader[] };

function changesOf(dir: string, journal: Journal): Change[] {
  const backend = new RemoteBackend(dir);
  function storeOf(id: StoreId): Store {
    if (id.kind === 'workspace') return backend.storeOf(id.workspace);
    const path = relative('', resolve(realpathSync(dir), id.path));
    return id.kind === 'file' ? fileStore(path) : localStore(path, dir);
  }
  return journal.entries.map((entry) => {
    const { before, after, ...id } = entry;
    return { store: storeOf(id), before: readCopy(journal, before), after: readCopy(journal, after) };
  });
}

/** Undoes a write that was killed, and returns its journal. Call it before reading anything that will be written. */
export async function recover(dir: string, onWarning?: (message: string) => void): Promise<Journal | undefined> {
  const unfinished = (): Journal | undefined => readJournals(dir).findLast(({ status }) => status === 'writing');
  if (!unfinished()) return undefined;
  return asOnlyWriter(dir, async () => {
    const journal = unfinished();
    if (!journal) return undefined;
    const changes = changesOf(dir, journal);
    await whileAllLocked(changes, () => undo(journal, changes));
    onWarning?.(`undid the unfinished write of ${journal.time}.`);
    return journal;
  });
}

function lastWrite(dir: string): Journal {
  const written = readJournals(dir).filter(({ status }) => status === 'written');
  const restored = new Set(written.map(({ restores }) => restores));
  const last = written.findLast(({ number, restores }) => restores === undefined && !restored.has(number));
  if (!last) throw new InputError(`There is no write to undo in ${dir}. Name the folder that tfpx wrote in.`);
  return last;
}

function keyOf(id: StoreId): string {
  return 'path' in id ? realPathOf(id.path) : id.workspace;
}

/** A workspace first applied after the write has the new schema, and old HCL would not fit it. */
async function newWorkspaces(dir: string, changes: Change[]): Promise<string[]> {
  const files = changes.filter(({ store }) => store.id.kind === 'file');
  if (files.length === 0 || files.length === changes.length) return [];
  const known = new Set(changes.map(({ store }) => keyOf(store.id)));
  const { states } = await openStates(dir);
  return states.filter(({ store }) => !known.has(keyOf(store.id))).map(({ store }) => store.name);
}

/** With the old lock file, `init` selects the old provider again, even under a constraint that allows the new one. */
async function lockFileChanges(dir: string, journal: Journal): Promise<Change[]> {
  const store = fileStore(join(dir, LOCK_FILE));
  const [before, after] = [await store.read(), readCopy(journal, journal.lockFile)];
  return after && !sameBytes(before, after) ? [{ store, before, after }] : [];
}

async function reverse(dir: string, journal: Journal, changes: Change[]): Promise<Restoration> {
  const reversals: Change[] = [];
  const blocking: string[] = [];
  for (const change of changes) {
    const current = await change.store.read();
    const position = positionOf(change, current);
    if (position === 'new') reversals.push({ store: change.store, before: current, after: change.before });
    else if (position !== 'old') blocking.push(change.store.name);
  }
  if (blocking.length === 0) blocking.push(...(await newWorkspaces(dir, changes)));
  if (blocking.length > 0) return { outcome: 'refused', names: blocking, backups: journal.folder };

  const files = reversals.flatMap(({ store: { id } }) => (id.kind === 'file' ? [id.path] : []));
  const readers = (await findReaders(files, [dir])).readers.filter(({ kind }) => kind !== 'library');
  if (readers.length > 0) return { outcome: 'shared', readers };

  reversals.push(...(await lockFileChanges(dir, journal)));
  await transact(dir, reversals, { restores: journal.number });
  const names = reversals.map(({ store }) => store.name);
  return { outcome: 'restored', time: journal.time, names, needsInit: names.some((it) => /\.(tf|tofu|hcl)$/.test(it)) };
}

/** Undoes the last write in `dir`, as a transaction of its own. A second call undoes the write before that. */
export async function restore(dir: string): Promise<Restoration> {
  const killed = await recover(dir);
  if (killed && killed.restores === undefined) return { outcome: 'recovered', time: killed.time };
  // Before anything is created in a folder that may be the wrong one.
  lastWrite(dir);
  return asOnlyWriter(dir, () => {
    const journal = lastWrite(dir);
    const changes = changesOf(dir, journal);
    return whileAllLocked(changes, () => reverse(dir, journal, changes));
  });
}
