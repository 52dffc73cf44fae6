import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../util/errors.ts';

/** A report can be made again, so it needs no backup. It is written in place, because the file may be a pipe. */
export function writeReport(path: string, text: string, how: 'replace' | 'append' = 'replace'): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: how === 'append' ? 'a' : 'w' });
  } catch (error) {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}
