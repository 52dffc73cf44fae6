import { expect, test } from 'vitest';
import { lintJson, planJson } from '../../support/made-plans.ts';
import { lintCase } from '../../support/plans.ts';

test.each([{ errored: true }, { complete: false }])('a plan with %j and no change is not clean', (flags) => {
  expect(lintJson(planJson([], flags)).findings).toMatchObject([
    { rule: 'core/incomplete-plan', verdict: 'hazard', address: null },
  ]);
});

test('a whole plan with no change is', async () => {
  expect((await lintCase('core/no-changes-tf1.11')).report).toMatchObject({ resources: [], findings: [] });
});

test('the changes of a failed plan are judged all the same', async () => {
  expect(await lintCase('core/errored-tf1.15-color')).toMatchObject({
    rules: ['core/incomplete-plan'],
    verdict: 'real',
  });
});
