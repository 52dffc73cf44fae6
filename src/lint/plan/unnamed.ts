import { PROVIDERS } from '../../providers/index.ts';
import { isKnownPath } from '../../providers/known-paths.ts';
import type { ProviderName } from '../../providers/releases.ts';
import { UNNAMED, type Plan, type ResourceChange } from '../../terraform/plan.ts';
import { releasesIn } from '../releases.ts';
import type { PlanContext } from './context.ts';
import { changedLines } from './lines.ts';

/** The first type of guest that has every changed attribute. A provider that is named or locked rules the other out. */
function guessType(change: ResourceChange, { named = [], locked = [] }: PlanContext): string {
  const all = Object.keys(PROVIDERS) as ProviderName[];
  const known = [named, locked].map((versions) => all.filter((name) => releasesIn(name, versions).length > 0));
  const providers = known.find(({ length }) => length > 0) ?? all;
  const types = (['vm', 'container'] as const).flatMap((kind) => providers.map((name) => PROVIDERS[name].types[kind]));
  const lines = changedLines(change, false);
  return types.find((type) => lines.every(({ path }) => isKnownPath(type, path))) ?? '';
}

/** Gives a type to lines that were pasted without their resource. Such a plan is a fragment, so it never passes. */
export function withGuessedTypes(plan: Plan, context: PlanContext): Plan {
  if (plan.form !== 'text' || !plan.changes.some(({ address }) => address === UNNAMED)) return plan;
  return { ...plan, changes: plan.changes.map((change) => ({ ...change, type: guessType(change, context) })) };
}
