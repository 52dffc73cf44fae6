import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

test('on rc1, the false diff of a VM in a pool is no harmless update', async () => {
  const resourceWith = async (facts: boolean) =>
    (await lintCase('fixes/telmate-rc1-pool', { facts })).report.resources[0];
  expect(await resourceWith(true)).toMatchObject({ verdict: 'real', impact: 'change' });
  expect((await resourceWith(false)).caveats.join()).toContain('likely to refuse');
});
