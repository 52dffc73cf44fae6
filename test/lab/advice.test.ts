import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { EDITS } from '../../lab/advice-edits.js';
import { edited, plannedCases, trialsFor } from '../../lab/advice.js';
import { assertValidHcl } from '../../src/hcl/parse.ts';
import { caseFolder, lintCase } from '../support/plans.ts';

const names = plannedCases().map((dir) => basename(dir));

test.each(names)('the lab follows all advice on %s that is an edit', async (name) => {
  const findings = [...(await lintCase(name)).findings, ...(await lintCase(name, { facts: true })).findings];
  const { trials, faults } = trialsFor(name, findings);
  expect(faults).toEqual([]);
  const text = readFileSync(join(caseFolder(name), 'main.tf'), 'utf8');
  for (const trial of trials.filter(({ edit }) => edit)) await assertValidHcl('main.tf', edited(text, trial));
});

test('every edit is for a recorded plan', () => {
  expect(names).toEqual(expect.arrayContaining(Object.keys(EDITS)));
});

test('advice that nothing follows is a fault, and so is an edit whose advice has changed', () => {
  const finding = { rule: 'bpg/disk-removed', help: 'Put its block back.' };
  expect(trialsFor('bpg-disk-removed', [finding]).faults).toEqual([
    'bpg/disk-removed does not say: the HCL below',
    'nothing follows bpg/disk-removed: Put its block back.',
  ]);
});
