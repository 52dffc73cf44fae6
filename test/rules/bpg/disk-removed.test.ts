import { expect, test } from 'vitest';
import { disk, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const before = { boot_order: ['scsi0'], disk: [disk('scsi0', 0), disk('scsi1', 1)] };
const lastRemoved = (version: string) => lintVm(before, { disk: [disk('scsi0', 0)] }, { version });

test('the release decides what becomes of the disk', () => {
  expect(lastRemoved('0.83.1')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-removed']),
  });
  expect(lastRemoved('0.96.0')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/disk-removed']),
  });
  expect(lastRemoved('0.97.0')).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/disk-removed']),
  });
});

test("the lost disk's old position is the hazard", async () => {
  const result = await lintCase('bpg-disk-removed-mid-list');
  expect(result.finding('bpg/disk-removed')).toMatchObject({
    path: 'disk[1]',
    message: expect.stringContaining('scsi1'),
  });
});

test('a boot disk fails the apply', () => {
  expect(lintVm(before, { disk: [disk('scsi1', 0)] })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-removed']),
  });
});

test('a new interface moves the volume', () => {
  expect(lintVm(before, { disk: [disk('scsi0', 0), disk('virtio1', 1)] })).toMatchObject({
    verdict: 'real',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/disk-removed']),
  });
});

test('a list that is not known yet removes nothing', () => {
  expect(lintVm(before, { disk: undefined }, { after_unknown: { disk: true } })).toMatchObject({ verdict: 'real' });
});
