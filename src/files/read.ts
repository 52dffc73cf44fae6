import { type BigIntStats, readdirSync, readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { InputError, messageOf } from '../util/errors.ts';
import { ownsProcess } from '../util/own-process.ts';

export const MEBIBYTE = 2 ** 20;
/** The largest plan or state. V8 cannot hold a string of 512 MiB. */
export const MAX_DOCUMENT_BYTES = 500 * MEBIBYTE;

/** UTF-8, or what a byte order mark says. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

const inputs = new Set<string>();

/** Tells a file from all others, by whatever name or link it is reached. */
const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

export function noteInput(file: BigIntStats): void {
  // Only the command line writes reports, and a script would collect these for ever.
  if (ownsProcess()) inputs.add(identityOf(file));
}

/** Whether this process has read the file. */
export function isInput(file: BigIntStats): boolean {
  return inputs.has(identityOf(file));
}

export function reading<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}

export function readBytes(path: string, maxBytes: number = MAX_DOCUMENT_BYTES): Buffer {
  const file = reading(path, () => statSync(path, { bigint: true }));
  noteInput(file);
  if (file.size <= maxBytes) return reading(path, () => readFileSync(path));
  throw new InputError(`${path} is larger than the limit of ${maxBytes / MEBIBYTE} MiB.`);
}

export function readText(path: string, maxBytes?: number): string {
  return decodeText(readBytes(path, maxBytes));
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** None for a folder that is missing, or closed to listing as /home often is. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
