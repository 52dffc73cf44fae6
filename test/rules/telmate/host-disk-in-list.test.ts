import { expect, test } from 'vitest';
import { configVerdicts } from '../../support/telmate.ts';

const inConfig = configVerdicts('host-disk-in-list');

test('a host disk is a hazard in the list, and a disk on a storage is not', async () => {
  const block = (rest) => `disk {\nslot = "scsi1"\n${rest}\n}`;
  expect([
    await inConfig('rc07', block('passthrough = true')),
    await inConfig('rc07', block('storage = "ceph"')),
  ]).toEqual([['hazard'], []]);
});
