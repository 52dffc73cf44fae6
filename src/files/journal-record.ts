import { isAbsolute } from 'node:path';
import { InputError } from '../util/errors.ts';
import { isJsonObject, type Json, jsonIn, type JsonObject } from '../util/json.ts';
import { readText } from './read.ts';
import type { StoreId } from './store.ts';

/** `before` and `after` name the copies in the journal's folder. `null` means that there was no file. */
export type JournalEntry = StoreId & {
  /** In format 2, the root that a state belongs to. */
  root?: string;
  before: string | null;
  after: string | null;
};

export interface JournalRoot {
  path: string;
  /** The copy of the dependency lock file, which tfpx left alone but `init -upgrade` will not. */
  lockFile?: string;
}

interface Heading {
  status: 'writing' | 'written' | 'undone';
  time: string;
}

/** What `journal.json` holds. Paths are relative to the folder above `.tfpx`. Format 1 is for one root. */
export interface JournalRecord extends Heading, Pick<JournalRoot, 'lockFile'> {
  formatVersion: 1 | 2;
  /** For a restore, the number of the write that it undoes. */
  restores?: number;
  /** In format 2, every root of the write. The first keeps the journal. */
  roots?: JournalRoot[];
  entries: JournalEntry[];
}

/** What the other roots of a joint write hold. Its status counts only if the journal itself is gone. */
export interface JournalPointer extends Heading {
  formatVersion: 2;
  keptIn: { path: string; number: number };
}

const NEWEST_FORMAT = 2;

const isPath = (value: Json | undefined): boolean => typeof value === 'string' && value !== '' && !value.includes('\0');
const isRootPath = (value: Json | undefined): boolean => isPath(value) && !isAbsolute(value as string);
const isNumber = (value: Json | undefined): boolean => Number.isSafeInteger(value) && Number(value) > 0;
const isCopy = (value: Json | undefined): boolean => isPath(value) && !/[/\\]/.test(value as string);
const isListOf = (value: Json | undefined, fits: (item: JsonObject) => boolean): value is JsonObject[] =>
  Array.isArray(value) && value.every((item) => isJsonObject(item) && fits(item));

function isEntry({ kind, path, workspace, before, after }: JsonObject): boolean {
  const hasPlace =
    kind === 'workspace' ? isPath(workspace) : (kind === 'file' || kind === 'state-file') && isPath(path);
  return hasPlace && [before, after].every((it) => it === null || isCopy(it));
}

function isRecord({ formatVersion, status, time, keptIn, roots, entries, restores, lockFile }: JsonObject): boolean {
  if (!['writing', 'written', 'undone'].some((known) => known === status) || typeof time !== 'string') return false;
  if (keptIn !== undefined)
    return formatVersion === 2 && isJsonObject(keptIn) && isRootPath(keptIn.path) && isNumber(keptIn.number);
  const isLockCopy = (name: Json | undefined): boolean => name === undefined || isCopy(name);
  if (!isListOf(entries, isEntry) || !isLockCopy(lockFile) || (restores !== undefined && !isNumber(restores)))
    return false;
  if (formatVersion === 1) return roots === undefined && entries.every(({ root }) => root === undefined);
  if (formatVersion !== 2 || !isListOf(roots, (root) => isRootPath(root.path) && isLockCopy(root.lockFile)))
    return false;
  const paths = new Set(roots.map(({ path }) => path));
  return (
    roots[0]?.path === '.' &&
    paths.size === roots.length &&
    entries.every(({ kind, root }) => kind === 'file' || paths.has(root))
  );
}

export function readRecord(path: string): JournalRecord | JournalPointer {
  const record = jsonIn(readText(path));
  if (isJsonObject(record) && typeof record.formatVersion === 'number' && record.formatVersion > NEWEST_FORMAT)
    throw new InputError(`${path} is from a newer tfpx. Use that one.`);
  if (!isJsonObject(record) || !isRecord(record))
    throw new InputError(`${path} is damaged. Check the project against the copies beside it, then delete it.`);
  return record as unknown as JournalRecord | JournalPointer;
}
