import type { Plan } from '../../terraform/plan.ts';
import { groupBy } from '../../util/group.ts';
import type { PlanContext } from '../plan/context.ts';
import { checksChange, checkWithOwnRules } from '../plugins/check-plan.ts';
import type { LoadedRule } from '../plugins/validate.ts';
import { declareNoise } from './declared-noise.ts';
import type { NoiseEntry } from './policy.ts';
import { appliedIn, nameRecurring } from './recurring.ts';
import { Review } from './review.ts';

interface Additions {
  ownRules: readonly LoadedRule[];
  noise?: readonly NoiseEntry[];
  /** The plan that was applied last. */
  previous?: Plan;
}

/** What the user's rules, noise entries and previous plan add to each resource of one plan. */
export function reviewer({ ownRules, noise = [], previous }: Additions): PlanContext['review'] {
  const entriesByType = groupBy(noise, ({ type }) => type);
  const appliedTo = previous && appliedIn(previous);
  return (builtIn, resource, { releases }, scope) => {
    const rules = ownRules.filter((rule) => checksChange(rule, resource));
    const entries = builtIn && entriesByType.get(resource.type);
    const applied = appliedTo?.(resource);
    if (rules.length === 0 && !entries && !applied) return builtIn;

    const review = new Review(builtIn, resource, releases, scope);
    if (rules.length > 0) checkWithOwnRules(review, rules);
    if (entries) declareNoise(review, entries);
    if (applied) nameRecurring(review, applied);
    return review.result();
  };
}
