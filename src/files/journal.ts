import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { InputError, messageOf, unlessRefused } from '../util/errors.ts';
import { type JournalEntry, type JournalPointer, type JournalRecord, readRecord } from './journal-record.ts';
import { readBytes } from './read.ts';
import type { Content, StoreId } from './store.ts';
import { overwrite, OWNER_ONLY, writing } from './write.ts';

export const JOURNAL_FOLDER = '.tfpx';
const RECORD = 'journal.json';

export interface Journal extends JournalRecord {
  /** The root that keeps it. */
  dir: string;
  number: number;
  folder: string;
}

/** A joint write whose journal is no longer where this root was told. `folder` is this root's own. */
export interface LostJournal extends Pick<Journal, 'status' | 'time' | 'folder'> {
  lostFrom: string;
}

export interface JournalDraft {
  /** `root` is whose state it is. By default, the first's. */
  changes: { id: StoreId; root?: string; before: Content; after: Content }[];
  /** The first keeps the journal. */
  roots: readonly { dir: string; lockFile?: Content }[];
  restores?: number;
}

function backupsOf(dir: string): string {
  return join(dir, JOURNAL_FOLDER, 'backups');
}

/** Only a folder that is not there is empty. One that cannot be read may hold an unfinished write. */
function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw new InputError(
      `Cannot read ${folder}: ${messageOf(error)}. Only the user who wrote it can open ${JOURNAL_FOLDER}.`,
    );
  }
}

function numbersIn(backups: string): number[] {
  return namesIn(backups)
    .filter((name) => /^[1-9]\d*$/.test(name))
    .map(Number)
    .sort((left, right) => left - right);
}

/** A new name survives a power cut only once its folder is flushed. Windows cannot open a folder. */
function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const handle = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(handle);
  } finally {
    fs.closeSync(handle);
  }
}

function saveRecord(folder: string, record: JournalRecord | JournalPointer): void {
  const path = join(folder, RECORD);
  overwrite(`${path}.new`, Buffer.from(`${JSON.stringify(record, null, 2)}\n`), OWNER_ONLY);
  writing(path, () => {
    fs.renameSync(`${path}.new`, path);
    flushFolder(folder);
  });
}

/** With no absolute path in it, a journal moves with its repository. */
const wayFrom = (dir: string, path: string): string =>
  relative(fs.realpathSync(dir), realPathOf(path)).replaceAll(sep, '/') || '.';

/** Where a path in the journal of `dir` leads, from the working folder. */
export const placeOf = (dir: string, path: string): string =>
  path === '.' ? dir : relative('', resolve(fs.realpathSync(dir), path)) || '.';

/** The folders of a write's roots, each with the name of its lock file's copy. */
export function rootsOf({ dir, roots, lockFile }: Journal): { dir: string; lockFile?: string }[] {
  return (roots ?? [{ path: '.', lockFile }]).map((root) => ({
    dir: placeOf(dir, root.path),
    lockFile: root.lockFile,
  }));
}

function newFolder(dir: string): { number: number; folder: string } {
  const number = (numbersIn(backupsOf(dir)).at(-1) ?? 0) + 1;
  const folder = join(backupsOf(dir), String(number));
  writing(folder, () => {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const above of [dirname(folder), join(dir, JOURNAL_FOLDER), dir]) flushFolder(above);
  });
  return { number, folder };
}

function saveJournal({ formatVersion, status, time, restores, roots, entries, lockFile, folder }: Journal): void {
  saveRecord(folder, { formatVersion, status, time, restores, roots, entries, lockFile });
}

/** The one step that decides a write. The other roots are told afterwards, as far as they can be. */
export function endJournal(journal: Journal, status: 'written' | 'undone'): void {
  saveJournal({ ...journal, status });
  for (const { dir } of rootsOf(journal).slice(1)) {
    unlessRefused(() => {
      const own = recordsIn(dir).findLast(({ record }) => 'keptIn' in record && record.time === journal.time);
      if (own) saveRecord(own.folder, { ...own.record, status });
    });
  }
}

/** Saves both sides of every change, then the journal that says a write has begun. */
export function beginJournal({ changes, roots, restores }: JournalDraft): Journal {
  const [dir = '.', ...others] = roots.map((root) => root.dir);
  const { number, folder } = newFolder(dir);
  function save(name: string, content: Content): string | null {
    if (content) overwrite(join(folder, name), content, OWNER_ONLY);
    return content ? name : null;
  }
  const isJoint = others.length > 0;
  const entries = changes.map(({ id, root = dir, before, after }, index): JournalEntry => {
    const name = `${index + 1}-${'path' in id ? basename(id.path) : `${encodeURIComponent(id.workspace)}.tfstate`}`;
    const place = 'path' in id ? { ...id, path: wayFrom(dir, id.path) } : id;
    const owner = isJoint && id.kind !== 'file' && { root: wayFrom(dir, root) };
    return { ...place, ...owner, before: save(`${name}.before`, before), after: save(`${name}.after`, after) };
  });
  const listed = roots.map((root, index) => ({
    path: wayFrom(dir, root.dir),
    lockFile: save(`${isJoint ? `root-${index + 1}-` : ''}terraform.lock.hcl.before`, root.lockFile) ?? undefined,
  }));
  const journal: Journal = {
    formatVersion: isJoint ? 2 : 1,
    status: 'writing',
    time: new Date().toISOString(),
    restores,
    entries,
    ...(isJoint ? { roots: listed } : { lockFile: listed[0]?.lockFile }),
    dir,
    number,
    folder,
  };
  // So no root points at a journal that is not there, and none is unaware of a write that has begun.
  if (isJoint) saveJournal({ ...journal, status: 'undone' });
  for (const other of others) {
    const keptIn = { path: wayFrom(other, dir), number };
    saveRecord(newFolder(other).folder, { formatVersion: 2, status: 'writing', time: journal.time, keptIn });
  }
  saveJournal(journal);
  return journal;
}

/** Also for a file that does not exist yet. */
export function realPathOf(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : join(fs.realpathSync(dirname(path)), basename(path));
}

/** A folder with no `journal.json` is from a run that stopped before it changed anything. */
function recordsIn(dir: string): { record: JournalRecord | JournalPointer; number: number; folder: string }[] {
  return numbersIn(backupsOf(dir)).flatMap((number) => {
    const folder = join(backupsOf(dir), String(number));
    return namesIn(folder).includes(RECORD) ? [{ record: readRecord(join(folder, RECORD)), number, folder }] : [];
  });
}

export const isSameFolder = (left: string, right: string): boolean =>
  fs.existsSync(left) && fs.existsSync(right) && fs.realpathSync(left) === fs.realpathSync(right);

/** A copy of a root has the pointers of its original, and a journal that was deleted leaves its number to another. */
function follow(root: string, { keptIn: { path, number }, time }: JournalPointer): Journal | undefined {
  const dir = placeOf(root, path);
  const folder = join(backupsOf(dir), String(number));
  const record = namesIn(folder).includes(RECORD) ? readRecord(join(folder, RECORD)) : undefined;
  if (!record || 'keptIn' in record || record.time !== time) return undefined;
  const journal = { ...record, dir, number, folder };
  return rootsOf(journal).some((listed) => isSameFolder(listed.dir, root)) ? journal : undefined;
}

/** The writes that `dir` took part in, oldest first, whichever root keeps them. */
export function readJournals(dir: string): (Journal | LostJournal)[] {
  return recordsIn(dir).map(({ record, number, folder }) => {
    if (!('keptIn' in record)) return { ...record, dir, number, folder };
    const { status, time, keptIn } = record;
    return follow(dir, record) ?? { status, time, folder, lostFrom: placeOf(dir, keptIn.path) };
  });
}

export function readCopy(journal: Journal, name: string | null | undefined): Content {
  return name ? readBytes(join(journal.folder, name)) : undefined;
}
