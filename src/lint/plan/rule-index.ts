import type { Release } from '../../providers/releases.ts';
import { isIn } from '../../providers/span.ts';
import { RULES } from '../../rules/index.ts';
import type { Rule } from '../../rules/rule.ts';
import type { Line } from '../../terraform/changed-line.ts';
import type { Action } from '../../terraform/plan.ts';

export const DEFAULT_ACTIONS: readonly Action[] = ['update', 'replace'];

export function holdsFor(rule: Rule, type: string, release: Release | undefined): boolean {
  if (rule.types && !rule.types.includes(type)) return false;
  if (!rule.provider) return true;
  if (rule.provider !== release?.provider) return false;
  return isIn(release, rule.releases ?? {});
}

/** The core's summaries come last of all, since they build on the providers'. */
export function stageOf({ stage, provider }: Rule): number {
  if (stage === 'summary') return provider ? 2 : 3;
  return stage ? 1 : 0;
}

const selections = new Map<string, Rule[]>();

function select(type: string, action: Action, release: Release | undefined): Rule[] {
  const key = `${type} ${action} ${release?.version}`;
  let rules = selections.get(key);
  if (!rules) {
    rules = RULES.filter((rule) => 'checkPlan' in rule && holdsFor(rule, type, release))
      .filter((rule) => (rule.actions ?? DEFAULT_ACTIONS).includes(action))
      .sort((one, other) => stageOf(one) - stageOf(other) || (one.id < other.id ? -1 : 1));
    selections.set(key, rules);
  }
  return rules;
}

/** The rules that have something to look at in a change, in the order in which they run. */
export function rulesFor(
  type: string,
  action: Action,
  release: Release | undefined,
  touched: ReadonlyMap<unknown, readonly Line[]>,
): Rule[] {
  const rules = select(type, action, release);
  if (!DEFAULT_ACTIONS.includes(action)) return rules;
  return rules.filter(({ attributes }) => attributes?.some((name) => touched.has(name)) ?? true);
}
