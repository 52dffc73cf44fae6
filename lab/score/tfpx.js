// Calls the product as its users do.
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { copyWithout, inScratch } from '../files.js';
import { run } from '../processes.js';

const ENTRY = resolve(process.env.TFPX ?? fileURLToPath(new URL('../../bin/tfpx.js', import.meta.url)));
const ANSWERS = ['before', 'case.json', 'labels.json', 'outcome.json', 'reference', 'world.json'];

/** Runs tfpx with `--format json`. `report` is undefined when it gave none. */
export async function tfpx(args, cwd, env) {
  const { code, stdout, stderr } = await run(process.execPath, [ENTRY, ...args, '--format', 'json'], { cwd, env });
  const [error] = stderr.trim().split('\n');
  try {
    return { code, error, report: JSON.parse(stdout) };
  } catch {
    return { code, error };
  }
}

/** Gives `work` a copy of a case that holds only what a user would have. */
export const inUsersCopy = (dir, work) =>
  inScratch((copy) => {
    copyWithout(ANSWERS, dir, copy);
    return work(copy);
  });
