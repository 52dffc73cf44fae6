import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { loadPlanContext } from '../../src/api/lint/plan-context.ts';
import { readPlans } from '../../src/api/lint/read-plans.ts';
import * as index from '../../src/lint/plan/rule-index.ts';
import { casesIn } from '../support/folders.ts';
import { caseFolder, factsOf } from '../support/plans.ts';

const INDEX = '../../src/lint/plan/rule-index.ts';
let lintPlan;
let rearrange;

// Test files share their modules, so the engine is loaded anew before and after.
beforeAll(async () => {
  const byStage = (one, other) => index.stageOf(one) - index.stageOf(other);
  const rulesFor: typeof index.rulesFor = (...query) => rearrange([...index.rulesFor(...query)]).sort(byStage);
  vi.resetModules();
  vi.doMock(INDEX, () => ({ ...index, rulesFor }));
  ({ lintPlan } = await import('../../src/lint/plan/lint-plan.ts'));
});

afterAll(() => {
  vi.doUnmock(INDEX);
  vi.resetModules();
});

const unchanged = (rules) => rules;
const reversed = (rules) => rules.reverse();
const shuffled = (seed: number) => (rules) =>
  fc.sample(fc.shuffledSubarray(rules, { minLength: rules.length }), { seed, numRuns: 1 })[0];

const fileOf = (name: string) => join(caseFolder(name), name.startsWith('pulumi/') ? 'preview.json' : 'plan.json');

/** Judges a case with and without guest facts. Where two rules give a line the same verdict, it may name either. */
async function judgeOf(name: string) {
  const [plan] = await readPlans(fileOf(name));
  const context = await loadPlanContext(plan, caseFolder(name));
  const contexts = [context, { ...context, facts: await factsOf(name) }];
  return (order) => {
    rearrange = order;
    return contexts
      .map((each) => lintPlan(plan, each))
      .map(({ resources, findings }) => ({
        findings: findings.map(({ address, rule, verdict, path }) => `${address} ${rule} ${verdict} ${path}`).sort(),
        resources: resources.map((resource) => ({
          ...resource,
          caveats: resource.caveats.toSorted(),
          changes: resource.changes.map(({ path, verdict }) => [path, verdict]),
        })),
      }));
  };
}

const cases = ['plans', 'generated-plans', 'core', 'pulumi']
  .flatMap((folder) => casesIn(folder).map((name) => `${folder}/${name}`))
  .filter((name) => existsSync(fileOf(name)));

test.each(cases)('%s is judged alike in any order of the rules', async (name) => {
  const judge = await judgeOf(name);
  const expected = judge(unchanged);
  for (const order of [reversed, shuffled(1), shuffled(2)]) expect(judge(order)).toEqual(expected);
});

test('the engine runs the rules that this test hands it', async () => {
  const judge = await judgeOf('bpg-disk-removed');
  expect(judge(() => [])).not.toEqual(judge(unchanged));
});
