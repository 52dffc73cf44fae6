import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readBytes } from '../../files/read.ts';
import { withScratch } from '../../files/scratch.ts';
import { fileStore, type Store } from '../../files/store.ts';
import { InputError, unlessRefused } from '../../util/errors.ts';
import { jsonIn } from '../../util/json.ts';
import { errorsOf } from '../diagnostics.ts';
import { whilePrompting, type RunResult } from '../process.ts';
import { findProgram } from '../program.ts';

const HELD = /resource temporarily unavailable|Lock Info:/;

function lockedError(path: string, advice: string = ''): InputError {
  return new InputError(`${path} is locked by a run of Terraform or OpenTofu. Try again when that has ended${advice}.`);
}

/**
 * Terraform's lock is an fcntl lock, which Node cannot take. A plan of an empty module takes it and then waits for
 * the value of a variable, for as long as we need.
 */
async function whileLocked<Result>(path: string, dir: string, work: () => Promise<Result>): Promise<Result> {
  // Locking would create the file. On Windows a lock also blocks our own reads and writes, so it needs no asking.
  if (!existsSync(path) || process.platform === 'win32') return work();
  const program = findProgram(dir);
  if (!program) {
    const info = join(dirname(path), `.${basename(path)}.lock.info`);
    if (existsSync(info)) throw lockedError(path, `, or delete ${info} if it was killed`);
    return work();
  }

  function otherwise(result: RunResult): Promise<Result> {
    if (HELD.test(result.stderr)) throw lockedError(path);
    // No run can start on a file that is torn, or in another encoding.
    if (jsonIn(unlessRefused(() => readBytes(path).toString()) ?? '') === undefined) return work();
    throw new InputError(`${program?.name} could not lock ${path}:\n${errorsOf(result)}`);
  }
  return withScratch((scratch) => {
    scratch.write(join(scratch.path, 'hold.tf'), 'variable "tfpx_holds_the_lock" {}\n');
    // The wait is for the holder of a tfpx that has just been killed.
    const args = ['plan', '-input=true', '-no-color', '-lock-timeout=2s', `-state=${resolve(path)}`];
    return whilePrompting(program, args, { dir: scratch.path, env: { TF_ENCRYPTION: undefined } }, { work, otherwise });
  });
}

/** A state file, written in place under Terraform's own lock. `dir` decides which program takes it. */
export function localStore(path: string, dir: string): Store {
  return { ...fileStore(path), id: { kind: 'state-file', path }, whileLocked: (work) => whileLocked(path, dir, work) };
}
