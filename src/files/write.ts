import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf, unlessRefused } from '../util/errors.ts';
import { refuseCaches } from './caches.ts';
import { foldersUpFrom } from './find-up.ts';
import { decodeText, readBytes, readText } from './read.ts';

export const OWNER_ONLY = 0o600;
const UTF8_BOM = Buffer.from('\ufeff');

export function writing<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}

/**
 * Writes into the file that is there. Its mode, owner and links stay, and so does a lock that Terraform holds on it.
 * It is cut to length last: Terraform takes an empty file for "no state".
 */
export function overwrite(path: string, bytes: Uint8Array, newFileMode: number = 0o666): void {
  writing(path, () => {
    const file = fs.openSync(path, fs.constants.O_WRONLY | fs.constants.O_CREAT, newFileMode);
    try {
      fs.writeFileSync(file, bytes);
      fs.ftruncateSync(file, bytes.length);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
  });
}

export function makeFolder(path: string): void {
  writing(path, () => fs.mkdirSync(path, { recursive: true }));
}

/** Runs `work` with `path` there as a folder. What had to be made for that goes again if it is still empty. */
export async function inFolder<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const missing = foldersUpFrom(resolve(path)).filter((folder) => !fs.existsSync(folder));
  if (missing.length > 0) makeFolder(path);
  try {
    return await work();
  } finally {
    for (const folder of missing) if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

/** The bytes for `text` in place of `original`, whose UTF-8 byte order mark stays. Terraform reads no UTF-16. */
export function encodeLike(original: Buffer | undefined, text: string, path: string): Buffer {
  if (original && !isUtf8(original) && decodeText(original).includes('\ufffd')) {
    throw new InputError(`${path} is not UTF-8, so rewriting it would damage some characters. Save it as UTF-8.`);
  }
  const hasBom = original?.subarray(0, UTF8_BOM.length).equals(UTF8_BOM);
  return Buffer.from(hasBom ? `\ufeff${text}` : text);
}

/** Replaces the text of one source file, with no backup, unless it changed since it was read. */
export function rewriteFile(path: string, before: string, after: string): void {
  refuseCaches([path]);
  const original = readBytes(path);
  if (decodeText(original) !== before) throw new InputError(`${path} changed while tfpx ran. Run the command again.`);
  const bytes = encodeLike(original, after, path);
  try {
    overwrite(path, bytes);
  } catch (error) {
    // The old bytes fit where they were, even on a full disk.
    if (!readBytes(path).equals(original)) overwrite(path, original);
    throw error;
  }
}

/** Judges the text of the file that is in the way. An `InputError` means that it is another kind of file. */
type IsEarlierResult = (found: string) => boolean;

/**
 * Writes a migrated state for `--out`, for the user's eyes only. It replaces nothing but an earlier result, and never
 * one of `inputs`, by any of its names.
 */
export function writePrivateCopy(
  path: string,
  text: string,
  inputs: readonly string[],
  isEarlierResult: IsEarlierResult,
): void {
  writing(path, () => {
    const [existing, ...others] = [path, ...inputs].map((it) =>
      fs.statSync(it, { bigint: true, throwIfNoEntry: false }),
    );
    if (existing && others.some((input) => input?.dev === existing.dev && input.ino === existing.ino)) {
      throw new InputError(`${path} is the input. Name another file, or use --write, which makes a backup.`);
    }
    if (existing?.isFile()) {
      const found = readText(path);
      if (found !== '' && found !== text && !unlessRefused(() => isEarlierResult(found))) {
        throw new InputError(
          `${path} exists, and is not an earlier result for this input. Name another file, or delete it.`,
        );
      }
      fs.chmodSync(path, OWNER_ONLY);
    }
    refuseCaches([path]);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text, { mode: OWNER_ONLY });
  });
}

/** A report can be made again, so it needs no backup. Unlike `overwrite`, this also works on a pipe. */
export function writeReport(path: string, text: string, how: 'replace' | 'append' = 'replace'): void {
  writing(path, () => {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text, { flag: how === 'append' ? 'a' : 'w' });
  });
}
