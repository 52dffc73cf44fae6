import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lintConfigCase } from '../../support/configs.ts';
import { casesIn, recording } from '../../support/folders.ts';
import { readJson } from '../../support/plans.ts';

const labelled = casesIn('plans')
  .filter((name) => existsSync(recording('plans', name, 'labels.json')))
  .map((name) => [name, readJson(recording('plans', name, 'labels.json')).config])
  .filter(([, label]) => label);

test.each(labelled)('the HCL of %s is %s', async (name, label) => {
  const { summary } = await lintConfigCase(name);
  expect(['hazard', 'noise'].find((verdict) => summary[verdict] > 0) ?? 'clean').toBe(label);
});
