import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

test('an empty disk takes the slot, and the apply fails', async () => {
  expect(await lintCase('bpg-disk-detached-by-hand')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-missing']),
  });
});

test('a disk that is new is real', async () => {
  expect(await lintCase('bpg-sata-disk-appended')).toMatchObject({ verdict: 'real', impact: 'change', rules: [] });
});
