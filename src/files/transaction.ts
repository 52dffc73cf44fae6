import { InputError, messageOf } from '../util/errors.ts';
import { stopIfInterrupted, uninterrupted } from '../util/interruption.ts';
import { beginJournal, endJournal, type Journal, type JournalDraft } from './journal.ts';
import type { Content, Store } from './store.ts';

export interface Change {
  store: Store;
  /** Whose state it is, in a write of several roots. */
  root?: string;
  before: Content;
  after: Content;
}

/** `torn` is a file that was being written when the process died. `other` is someone else's work. */
export type Position = 'old' | 'new' | 'torn' | 'other';

/** Writes go over the old bytes, so each byte of a torn file is from one side or the other. */
function isTorn(current: Buffer, before: Buffer = Buffer.alloc(0), after: Buffer = Buffer.alloc(0)): boolean {
  if (current.length < Math.min(before.length, after.length)) return false;
  return current.every((byte, offset) => byte === before[offset] || byte === after[offset]);
}

export function positionOf({ store, before, after }: Change, current: Content): Position {
  if (store.same(current, before)) return 'old';
  if (store.same(current, after)) return 'new';
  return current && 'path' in store.id && isTorn(current, before, after) ? 'torn' : 'other';
}

export function whileAllLocked<Result>(
  changes: readonly Pick<Change, 'store'>[],
  work: () => Promise<Result>,
): Promise<Result> {
  return changes.reduceRight(
    (inner, { store }) =>
      () =>
        store.whileLocked(inner),
    work,
  )();
}

/** Checks, writes and reads back. `onWrite` runs just before the first byte can change. */
async function replace({ store, before, after }: Change, onWrite?: () => void): Promise<void> {
  const current = await store.read();
  if (!store.same(current, before))
    throw new InputError(`${store.name} changed while tfpx ran. Run the command again.`);
  if (store.same(before, after)) return;
  onWrite?.();
  await store.write(after, current);
  if (!store.same(await store.read(), after)) throw new ReadBackError(`${store.name} does not hold what was written.`);
}

class ReadBackError extends InputError {}

const POSITION_WORDS = { old: 'old', new: 'new', torn: 'partly written', other: 'changed by someone else' };

/** A torn file is of use to nobody, and a backend cannot be reached while the HCL around it does not parse. */
async function mendTornFiles(changes: readonly Change[]): Promise<void> {
  for (const change of changes.filter(({ store }) => 'path' in store.id)) {
    const current = await change.store.read();
    if (positionOf(change, current) === 'torn') await replace({ ...change, before: current, after: change.before });
  }
}

/** Puts the old content back, unless someone has built on any part of the write. */
export async function undo(journal: Journal, changes: readonly Change[]): Promise<void> {
  await mendTornFiles(changes);
  const found: { change: Change; current: Content; position: Position }[] = [];
  for (const change of changes.filter(({ store, before, after }) => !store.same(before, after))) {
    const current = await change.store.read();
    found.push({ change, current, position: positionOf(change, current) });
  }
  if (found.some(({ position }) => position === 'other')) {
    const list = found.map(({ change, position }) => `  ${change.store.name}: ${POSITION_WORDS[position]}\n`).join('');
    throw new InputError(
      `A write did not finish, and undoing it would lose later work:\n${list}Do not apply. Make state and HCL agree, from the copies in ${journal.folder}, then delete journal.json there.`,
    );
  }
  for (const { change, current, position } of found.reverse()) {
    if (position !== 'old') await replace({ store: change.store, before: current, after: change.before });
  }
  endJournal(journal, 'undone');
}

async function rollBack(
  journal: Journal,
  written: Change[],
  unsure: Change | undefined,
  cause: unknown,
): Promise<never> {
  try {
    // A push that failed may still have arrived. If it was refused because of someone's apply, that apply stays.
    const isOurs =
      unsure && (cause instanceof ReadBackError || positionOf(unsure, await unsure.store.read()) !== 'other');
    await undo(journal, isOurs ? [...written, unsure] : written);
  } catch (error) {
    throw new InputError(
      `${messageOf(cause)}\nThe project may be partly written. Run \`tfpx restore\` before you plan or apply.\n${messageOf(error)}`,
    );
  }
  throw cause instanceof InputError ? new InputError(`${cause.message}\nNothing was changed.`) : cause;
}

/** Makes all of `changes`, in order, or none. The caller is the only writer and holds the locks. */
export async function transact(changes: readonly Change[], notes: Omit<JournalDraft, 'changes'>): Promise<Journal> {
  await stopIfInterrupted();
  const journal = beginJournal({ ...notes, changes: changes.map((it) => ({ ...it, id: it.store.id })) });
  const written: Change[] = [];
  let unsure: Change | undefined;
  try {
    for (const change of changes) {
      await replace(change, () => (unsure = change));
      written.push(change);
      unsure = undefined;
      await stopIfInterrupted();
    }
    endJournal(journal, 'written');
  } catch (error) {
    await uninterrupted(() => rollBack(journal, written, unsure, error));
  }
  return journal;
}
