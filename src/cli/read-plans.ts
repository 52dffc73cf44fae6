import { buffer } from 'node:stream/consumers';
import { readBytes } from '../files/read.ts';
import { parsePlans } from '../lint/inputs/parse-plans.ts';
import type { Plan } from '../terraform/plan.ts';

export const STDIN = '-';

/** The plans in a file, or on stdin. */
export async function readPlans(path: string): Promise<Plan[]> {
  const name = path === STDIN ? 'stdin' : path;
  const bytes = path === STDIN ? await buffer(process.stdin) : readBytes(path);
  return parsePlans(bytes, name);
}
