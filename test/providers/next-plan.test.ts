import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedLines } from '../../src/lint/plan/lines.ts';
import { predict } from '../../src/providers/index.ts';
import { comesBack } from '../../src/providers/next-plan.ts';
import { releaseOf } from '../../src/providers/releases.ts';
import { isModelledGuest } from '../../src/providers/resource-types.ts';
import { readPlans } from '../../src/api/lint/read-plans.ts';
import { casesIn } from '../support/folders.ts';
import { caseFolder, lintCase, readJson } from '../support/plans.ts';

const updates = casesIn('plans').filter((name) => {
  const [outcome, labels] = ['outcome.json', 'labels.json'].map((file) => join(caseFolder(name), file));
  return existsSync(outcome) && existsSync(labels) && readJson(outcome).apply === 'ok';
});

/** For each line of a case's updates that leaves the guest as it is: its attribute, and whether it comes back. */
async function answersFor(name: string) {
  const { provider, version } = readJson(caseFolder(name), 'labels.json');
  const [plan] = await readPlans(join(caseFolder(name), 'plan.json'));
  const guests = plan.changes.filter(({ action, type }) => action === 'update' && isModelledGuest(type));
  return guests.flatMap((resource) => {
    const lines = changedLines(resource, false);
    const prediction = predict({ ...resource, resource, lines, release: releaseOf(provider, version) });
    return [...prediction.idle].map((line) => ({ attribute: line.path[0], isBack: comesBack(prediction, line) }));
  });
}

test('a diff is foreseen to come back only where the recorded next plan had it', async () => {
  const counts = { back: 0, gone: 0 };
  for (const name of updates) {
    const { nextPlan, nextPlanLines = [] } = readJson(caseFolder(name), 'outcome.json');
    const shown = nextPlanLines.map((line) => line.split(' ')[1]);
    for (const { attribute, isBack } of nextPlan === 'failed' ? [] : await answersFor(name)) {
      if (isBack === undefined) continue;
      counts[isBack ? 'back' : 'gone']++;
      // A block in the next plan does not tell which of its lines are back.
      const isBlock = nextPlanLines.some((line) => line.endsWith(` ${attribute} {`));
      if (isBack || !isBlock) expect.soft(shown.includes(attribute), `${name}: ${attribute}`).toBe(isBack);
    }
  }
  expect(Math.min(counts.back, counts.gone)).toBeGreaterThan(40);
});

test.each([
  [
    'ip=192.0.2.9/24,gw=192.0.2.1',
    'gw=192.0.2.1,ip=192.0.2.9/24',
    'is back after every apply. To end it, write ipconfig0 = "ip=192.0.2.9/24,gw=192.0.2.1"',
  ],
  ['gw=192.0.2.1,ip=192.0.2.9/24', 'ip=192.0.2.9/24,gw=192.0.2.1', 'the next apply stores them'],
])('the advice for %s to %s says that %s', async (before, after, advice) => {
  const { report } = await lintCase('telmate-memory-raised', {
    edit: (resource) => ([resource.before.ipconfig0, resource.after.ipconfig0] = [before, after]),
  });
  expect(report.findings.find(({ rule }) => rule === 'telmate/respelled').help).toContain(advice);
});
