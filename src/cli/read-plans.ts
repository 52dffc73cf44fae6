import { buffer } from 'node:stream/consumers';
import { decodeText, readBytes } from '../files/read.ts';
import { parsePlanJson } from '../terraform/plan-json.ts';
import type { Plan } from '../terraform/plan.ts';
import { InputError } from '../util/errors.ts';

export const STDIN = '-';

/** The plans in a file, or on stdin. */
export async function readPlans(path: string): Promise<Plan[]> {
  const name = path === STDIN ? 'stdin' : path;
  const bytes = path === STDIN ? await buffer(process.stdin) : readBytes(path);
  const plan = parsePlanJson(decodeText(bytes), name);
  if (!plan) throw new InputError(`${name} is not a whole plan. Make one with: terraform show -json PLANFILE`);
  return [plan];
}
