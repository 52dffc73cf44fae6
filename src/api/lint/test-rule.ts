import { loadConfiguration } from '../../hcl/configuration.ts';
import { checkInstances } from '../../lint/config/check.ts';
import { AgreedFixes } from '../../lint/config/fixes.ts';
import { lintPlan } from '../../lint/plan/lint-plan.ts';
import { checksInstance, ownConfigCheck } from '../../lint/plugins/check-config.ts';
import { checksChange } from '../../lint/plugins/check-plan.ts';
import { type LoadedRule, strayKeyIn, validRule } from '../../lint/plugins/validate.ts';
import { reviewer } from '../../lint/policy/reviewer.ts';
import { parseProvider } from '../../lint/releases.ts';
import { countVerdicts, type Finding, type Report } from '../../lint/report.ts';
import type { ProviderVersion } from '../../hcl/lock-file.ts';
import { proxmoxBlocks } from '../../providers/block-names.ts';
import type { OwnRule } from '../../rules/own-contract.ts';
import { readPlanJson } from '../../terraform/plan-json.ts';
import type { Plan } from '../../terraform/plan.ts';
import { InputError } from '../../util/errors.ts';
import { currentMasker } from '../../util/masker.ts';
import type { RuleCase } from '../options.ts';
import { readPlans } from './read-plans.ts';

const NAME = 'testRule';

type MadeChange = NonNullable<RuleCase['change']>;

function planOf(change: MadeChange): Plan {
  const stray = strayKeyIn(change, ['type', 'name', 'action', 'before', 'after', 'unknown']);
  if (stray || !change.type) throw new InputError(`${NAME}: ${stray ?? '"change" needs a "type".'}`);
  const { type, name = 'test', before = null, after = null, unknown = {} } = change;
  const action = change.action ?? (before && after ? 'update' : before ? 'delete' : 'create');
  const actions = action === 'replace' ? ['delete', 'create'] : [action];
  const entry = { address: `${type}.${name}`, type, change: { actions, before, after, after_unknown: unknown } };
  const document = JSON.stringify({ format_version: '1.2', resource_changes: [entry] });
  return readPlanJson(Buffer.from(document), NAME) as Plan;
}

/** A test that expects no finding would pass for a rule that never ran. */
function neverRan({ id }: LoadedRule, check: string): InputError {
  return new InputError(`${NAME}: the ${check} of ${id} did not run. Check the rule's "types" and "actions".`);
}

function checkPlans(rule: LoadedRule, plans: Plan[], named: ProviderVersion[]): Finding[] {
  if (!plans.some(({ changes }) => changes.some((change) => checksChange(rule, change))))
    throw neverRan(rule, 'checkPlan');
  return plans.flatMap((plan) => {
    // A few made-up attributes fit no release, so the one that is named is taken at its word.
    if (plan.name === NAME) plan.providers = named;
    return lintPlan(plan, { named, review: reviewer({ ownRules: [rule] }) }).findings;
  });
}

async function checkHcl(rule: LoadedRule, hcl: string, named: ProviderVersion[]): Promise<Finding[]> {
  const overlay = new Map([['main.tf', hcl]]);
  const configuration = await loadConfiguration('.', { overlay, overlayOnly: true, blocks: proxmoxBlocks, env: {} });
  const instances = configuration.instances();
  if (!instances.some((instance) => checksInstance(rule, instance))) throw neverRan(rule, 'checkConfig');
  const context = { named, secrets: currentMasker(), fixes: new AgreedFixes(), notices: new Set<string>() };
  return checkInstances(configuration, instances, { ...context, own: ownConfigCheck([rule]) }).map(
    ({ finding }) => finding,
  );
}

/** Runs one rule through the linter that the case is for, and keeps its findings alone. */
export async function runRuleCase(given: OwnRule, { change, plan, hcl, provider }: RuleCase): Promise<Report> {
  const rule = validRule(given, NAME);
  if ([change, plan, hcl].filter((input) => input !== undefined).length !== 1)
    throw new InputError(`${NAME}: give one of "change", "plan" and "hcl".`);
  const named = provider === undefined ? [] : [parseProvider(provider)];
  const all =
    hcl === undefined
      ? checkPlans(rule, change ? [planOf(change)] : await readPlans(plan as string), named)
      : await checkHcl(rule, hcl, named);
  const findings = all.filter((finding) => finding.rule === rule.id);
  return { formatVersion: 1, findings, summary: countVerdicts(findings) };
}
