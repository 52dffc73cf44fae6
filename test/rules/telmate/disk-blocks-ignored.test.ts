import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';
import { configVerdicts } from '../../support/telmate.ts';

const inConfig = configVerdicts('disk-blocks-ignored');

test('disk blocks in 3.0.1-rc1 lose the disks that they describe', async () => {
  const result = await lintCase('telmate-rc1-disk-blocks-ignored');
  expect([result.finding('telmate/disk-blocks-ignored').verdict, result.impact]).toEqual(['hazard', 'loss']);
});

test('they work in 2.9.14', async () => {
  const body = 'disk {\ntype = "scsi"\nsize = "8G"\nstorage = "ceph"\n}';
  expect([await inConfig('rc1', body), await inConfig('2.9.14', body)]).toEqual([['hazard'], []]);
});
