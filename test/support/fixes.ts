import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDumps } from '../../lab/simulator/dumps.js';
import { fix } from '../../src/api/index.ts';
import type { FixOptions } from '../../src/api/options.ts';
import { type Edits, estateCopy } from './migrations.ts';

/** A copy of a recorded case, named as `plans/NAME`, with its guests' configurations in `pve`. */
export function caseToFix(name: string, edits: Edits = {}) {
  const [folder, own] = name.split('/');
  const dir = estateCopy(own, edits, folder);
  writeDumps(JSON.parse(readFileSync(join(dir, 'world.json'), 'utf8')), join(dir, 'pve'));
  return dir;
}

/** Runs `fix --write` in this process, with no verification plan. */
export async function fixFolder(dir: string, options: FixOptions = {}) {
  const report = await fix({ dirs: [dir], guestConfigs: join(dir, 'pve'), verify: false, write: true, ...options });
  const read = (file = 'main.tf') => readFileSync(join(dir, file), 'utf8');
  return {
    ...report,
    dir,
    read,
    attributes: () => JSON.parse(read('terraform.tfstate')).resources[0].instances[0].attributes,
    said: (rule: string) =>
      [...report.blockers, ...report.notes]
        .filter((remark) => remark.rule === rule)
        .map(({ message, help }) => `${message} ${help}`)
        .join('\n'),
  };
}

export const fixCase = (name: string, edits: Edits = {}, options: FixOptions = {}) =>
  fixFolder(caseToFix(name, edits), options);
