import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { scratchCopy, scratchFolder } from './folders.ts';

/** The built package, as Node itself loads it for a script. */
export const library: typeof import('../../src/index.ts') = createRequire(import.meta.url)('tfpx');

/** A copy of the sample estate, and the options that upgrade it with no plan. */
export function sampleEstate() {
  const dir = scratchCopy('samples/estate');
  const contents = () => ['main.tf', 'terraform.tfstate'].map((name) => readFileSync(join(dir, name), 'utf8'));
  return { dir, contents, options: { dirs: [dir], to: 'telmate', guestConfigs: join(dir, 'pve'), verify: false } };
}

/** A project that has tfpx installed, and nothing else. */
export function projectWith(files: Record<string, string>) {
  const dir = scratchFolder({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(resolve('.'), join(dir, 'node_modules/tfpx'), 'junction');
  return dir;
}
