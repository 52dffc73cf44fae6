import type { Plan } from '../../terraform/plan.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import { readPlans } from './read-plans.ts';

async function readApplied(path: string): Promise<Plan[]> {
  try {
    return await readPlans(path);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`--previous: ${messageOf(error)}`) : error;
  }
}

/** For each of `plans`, which one input holds, the plan at `path` that was applied before it. Units pair by name. */
export async function previousOf(plans: readonly Plan[], path: string): Promise<(Plan | undefined)[]> {
  const applied = await readApplied(path);
  const failed = applied.find(({ incomplete }) => incomplete === 'errored');
  if (failed) throw new InputError(`--previous: ${failed.name} failed, so it cannot have been applied.`);
  if (plans.length === 1 && applied.length === 1 && !(plans[0]?.unit && applied[0]?.unit)) return applied;
  const units = new Map(applied.map((plan) => [plan.unit, plan]));
  const paired = plans.map(({ unit }) => (unit === undefined ? undefined : units.get(unit)));
  if (units.size === applied.length && paired.some(Boolean)) return paired;
  throw new InputError(`--previous: cannot tell which plan of ${path} came before which. Lint one plan at a time.`);
}
