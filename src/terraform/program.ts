import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import which from 'which';
import { readText } from '../files/read.ts';
import { InputError } from '../util/errors.ts';
import { LOCK_FILE } from '../hcl/lock-file.ts';
import type { Program } from './process.ts';

const OVERRIDE = 'TFPX_TERRAFORM';

function usesTofu(dir: string): boolean {
  const lockFile = join(dir, LOCK_FILE);
  if (existsSync(lockFile) && readText(lockFile).includes('provider "registry.opentofu.org/')) return true;
  return readdirSync(dir).some((name) => /\.tofu(\.json)?$|^\.opentofu-version$/.test(name));
}

/** The override; else the program that the folder shows signs of; else whichever is installed, Terraform first. */
export function findProgram(dir: string): Program | undefined {
  const override = process.env[OVERRIDE];
  const candidates = override ? [override] : usesTofu(dir) ? ['tofu', 'terraform'] : ['terraform', 'tofu'];
  const command = candidates.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (command)
    return { name: /tofu/i.test(basename(command)) ? 'tofu' : 'terraform', command: resolve(command), cwd: dir };
  if (override) throw new InputError(`${OVERRIDE} names ${override}, which is not a program that can be run.`);
  return undefined;
}

/** What to call the program in a command for the user to run. */
export function programNameFor(dir: string): Program['name'] {
  const program = findProgram(dir);
  return usesTofu(dir) && !process.env[OVERRIDE] ? 'tofu' : (program?.name ?? 'terraform');
}

/** Never Terraform in OpenTofu's place: it silently drops the resources whose provider addresses it cannot read. */
export function requireProgram(dir: string, purpose: string): Program {
  const [program, wanted] = [findProgram(dir), programNameFor(dir)];
  if (program?.name === wanted) return program;
  throw new InputError(`${wanted} is needed to ${purpose}, and is not on PATH. Install it, or name it in ${OVERRIDE}.`);
}
