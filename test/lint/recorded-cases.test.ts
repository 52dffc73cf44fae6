import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { effectFaults, effectScorer, outcomeFaults, verdictScorer } from '../../lab/score/plans.js';
import { IMPACTS } from '../../src/pve/impact.ts';
import { casesIn } from '../support/folders.ts';
import { caseFolder, lintCase, readJson, worstAt } from '../support/plans.ts';

const cases = ['plans', 'pulumi']
  .flatMap((folder) => casesIn(folder).map((name) => `${folder}/${name}`))
  .filter((name) => existsSync(join(caseFolder(name), 'labels.json')))
  .map((name) => ({ name, labels: readJson(caseFolder(name), 'labels.json') }))
  .filter(({ labels }) => Object.keys(labels.resources).length > 0);

const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value, key)]));

describe.each(['json', 'facts', 'text'])('%s', (form) => {
  const labelled = cases.filter(({ labels }) => labels[form] !== false);

  test.each(labelled.map(({ name, labels }) => [name, labels]))('%s agrees with its labels', async (name, labels) => {
    const { report } = await lintCase(name, { input: form === 'text' ? 'text' : 'json', facts: form === 'facts' });
    const foreseeable = form === 'facts' || labels.foreseeable !== false;

    for (const [address, { verdict, changes = {} }] of Object.entries(labels.resources)) {
      const resource = report.resources.find((candidate) => candidate.address === address);
      if (foreseeable) expect.soft(resource?.verdict, address).toBe(verdict);
      // Plan text loses the indexes of blocks.
      if (form !== 'text') expect.soft(mapValues(changes, (_, path) => worstAt(resource, path))).toEqual(changes);
    }

    const outcome = readJson(caseFolder(name), 'outcome.json');
    const impact = IMPACTS.findLast((level) => report.resources.some((resource) => resource.impact === level));
    if (form !== 'text' && foreseeable && outcome.impact) expect.soft(impact, 'impact').toBe(outcome.impact);

    const explained = report.findings.filter(({ message, help }) => message && help).map(({ address }) => address);
    for (const { address, verdict } of report.resources) if (verdict !== 'real') expect(explained).toContain(address);
  });
});

// Generated cases have no labels. What the apply did is the only answer.
const generated = casesIn('generated-plans').map((name) => `generated-plans/${name}`);

describe.each(generated)('%s has the recorded impact', (name) => {
  test('with guest configurations', async () => {
    const { report } = await lintCase(name, { facts: true });
    expect(outcomeFaults(report, readJson(caseFolder(name), 'outcome.json'))).toEqual([]);
  });

  test('with the API', async () => {
    expect(await verdictScorer('api').faults(caseFolder(name))).toEqual([]);
  });
});

const updates = [...casesIn('plans'), ...generated].filter((name) => effectScorer.fits(caseFolder(name)));

test.each(updates)('%s has the keys that the apply changed as its effects', async (name) => {
  const { report } = await lintCase(name, { facts: true });
  expect(effectFaults(report, caseFolder(name))).toEqual([]);
});
