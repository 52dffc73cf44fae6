import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { InputError, messageOf } from '../util/errors.ts';
import { deferringSignals } from '../util/interruption.ts';
import { isJsonObject, jsonIn } from '../util/json.ts';
import { readBytes, readText } from './read.ts';
import type { Content, StoreId } from './store.ts';
import { overwrite, OWNER_ONLY, writing } from './write.ts';

export const JOURNAL_FOLDER = '.tfpx';
const FORMAT_VERSION = 1;

/** `before` and `after` name the copies in the journal's folder. `null` means that there was no file. */
export type JournalEntry = StoreId & { before: string | null; after: string | null };

/** What `journal.json` holds. Paths are relative to the folder above `.tfpx`. */
export interface JournalRecord {
  formatVersion: typeof FORMAT_VERSION;
  status: 'writing' | 'written' | 'undone';
  time: string;
  /** For a restore, the number of the write that it undoes. */
  restores?: number;
  entries: JournalEntry[];
  /** The copy of the dependency lock file, which tfpx left alone but `init -upgrade` will not. */
  lockFile?: string;
}

export interface Journal extends JournalRecord {
  number: number;
  folder: string;
}

export interface JournalDraft {
  changes: { id: StoreId; before: Content; after: Content }[];
  restores?: number;
  lockFile?: Content;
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

export function saveJournal(journal: Journal): void {
  const path = join(journal.folder, 'journal.json');
  const record = { ...journal, number: undefined, folder: undefined };
  overwrite(`${path}.new`, Buffer.from(`${JSON.stringify(record, null, 2)}\n`), OWNER_ONLY);
  writing(path, () => {
    fs.renameSync(`${path}.new`, path);
    flushFolder(journal.folder);
  });
}

/** Saves both sides of every change, then the journal that says a write has begun. */
export function beginJournal(dir: string, { changes, restores, lockFile }: JournalDraft): Journal {
  const number = (numbersIn(backupsOf(dir)).at(-1) ?? 0) + 1;
  const folder = join(backupsOf(dir), String(number));
  writing(folder, () => {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const above of [dirname(folder), join(dir, JOURNAL_FOLDER), dir]) flushFolder(above);
  });
  function save(name: string, content: Content): string | null {
    if (content) overwrite(join(folder, name), content, OWNER_ONLY);
    return content ? name : null;
  }
  const entries = changes.map(({ id, before, after }, index): JournalEntry => {
    const name = `${index + 1}-${'path' in id ? basename(id.path) : `${encodeURIComponent(id.workspace)}.tfstate`}`;
    const place = 'path' in id ? { ...id, path: relative(fs.realpathSync(dir), realPathOf(id.path)) } : id;
    return { ...place, before: save(`${name}.before`, before), after: save(`${name}.after`, after) };
  });
  const journal: Journal = {
    formatVersion: FORMAT_VERSION,
    status: 'writing',
    time: new Date().toISOString(),
    restores,
    entries,
    lockFile: save('terraform.lock.hcl.before', lockFile) ?? undefined,
    number,
    folder,
  };
  saveJournal(journal);
  return journal;
}

/** Also for a file that does not exist yet. */
export function realPathOf(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : join(fs.realpathSync(dirname(path)), basename(path));
}

function isEntry(entry: unknown): boolean {
  if (!isJsonObject(entry)) return false;
  const place = entry.kind === 'workspace' ? entry.workspace : entry.path;
  return typeof place === 'string' && [entry.before, entry.after].every((it) => it === null || typeof it === 'string');
}

function readRecord(path: string): JournalRecord {
  const record = jsonIn<Partial<JournalRecord> | null>(readText(path));
  if (Number(record?.formatVersion) > FORMAT_VERSION)
    throw new InputError(`${path} is from a newer tfpx. Use that one.`);
  const hasStatus = ['writing', 'written', 'undone'].includes(record?.status ?? '');
  if (!hasStatus || !Array.isArray(record?.entries) || !record.entries.every(isEntry))
    throw new InputError(`${path} is damaged. Check the project against the copies beside it, then delete it.`);
  return record as JournalRecord;
}

/** Oldest first. A folder with no `journal.json` is from a run that stopped before it changed anything. */
export function readJournals(dir: string): Journal[] {
  return numbersIn(backupsOf(dir)).flatMap((number) => {
    const folder = join(backupsOf(dir), String(number));
    const name = 'journal.json';
    return namesIn(folder).includes(name) ? [{ ...readRecord(join(folder, name)), number, folder }] : [];
  });
}

export function readCopy(journal: Journal, name: string | null | undefined): Content {
  return name ? readBytes(join(journal.folder, name)) : undefined;
}

function isRunning(owner: string): boolean {
  const [pid, host] = owner.split(' ');
  if (host !== hostname() || Number(pid) === process.pid) return false;
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Keeps a second tfpx from taking a write in progress for one that was killed. */
export function asOnlyWriter<Result>(dir: string, work: () => Promise<Result>): Promise<Result> {
  const [folder, marker] = [join(dir, JOURNAL_FOLDER), join(dir, JOURNAL_FOLDER, 'writer')];
  return deferringSignals(async () => {
    writing(marker, () => {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      overwrite(join(folder, '.gitignore'), Buffer.from('*\n'), OWNER_ONLY);
      if (fs.existsSync(marker)) {
        if (isRunning(readText(marker))) {
          throw new InputError(`Another tfpx is writing in ${dir}. Wait for it, or delete ${marker} if there is none.`);
        }
        fs.rmSync(marker);
      }
      fs.writeFileSync(marker, `${process.pid} ${hostname()}`, { flag: 'wx', mode: OWNER_ONLY });
    });
    try {
      return await work();
    } finally {
      fs.rmSync(marker, { force: true });
    }
  });
}
