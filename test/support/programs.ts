import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import glob from 'fast-glob';
import { onTestFinished, vi } from 'vitest';
import which from 'which';
import { scratchFolder } from './folders.ts';

const noticed = new Set<string>();

/** A program's path, or `undefined` and a notice that its tests are skipped. Debian keeps PostgreSQL's off PATH. */
export function installed(name: string) {
  const path = which.sync(name, { nothrow: true }) ?? glob.sync(`/usr/lib/postgresql/*/bin/${name}`).at(-1);
  if (!path && !noticed.has(name)) console.warn(`${name} is not installed, so the tests that need it are skipped.`);
  noticed.add(name);
  return path;
}

export const PROGRAMS = ['terraform', 'tofu'];

/** Sets an environment variable until the test ends. */
export function setEnv(name: string, value: string | undefined) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Runs Terraform or OpenTofu as its user would, and rejects if it fails. */
export async function terraform(program: string, cwd: string, args: string[], env: NodeJS.ProcessEnv = {}) {
  const options = { cwd, env: { ...process.env, CHECKPOINT_DISABLE: '1', TF_INPUT: '0', ...env } };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Makes tfpx use a shell script in place of `program`. In `body`, `$REAL` is the program and `$2` its command. */
export function wrapProgram(program: string, body: string) {
  const script = `#!/bin/sh\nREAL='${installed(program)}'\nHERE=$(dirname "$0")\n${body}\nexec "$REAL" "$@"\n`;
  const path = join(scratchFolder({ [program]: script }), program);
  chmodSync(path, 0o755);
  setEnv('TFPX_TERRAFORM', path);
  return path;
}
