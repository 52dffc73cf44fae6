import { expect, test } from 'vitest';
import { CLONE, disk, lintContainer, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a smaller size fails, and a larger one is real', async () => {
  expect(await lintCase('bpg-disk-shrunk')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-shrunk']),
  });
  expect(await lintCase('bpg-disk-grown')).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('an old release skips it', () => {
  expect(
    lintVm({ disk: [disk('sata0', 0)] }, { disk: [disk('sata0', 0, { size: 5 })] }, { version: '0.46.6' }),
  ).toMatchObject({ verdict: 'noise', impact: 'none', rules: expect.arrayContaining(['bpg/disk-shrunk']) });
});

test("a container's root disk fails too", () => {
  expect(lintContainer({ disk: [{ size: 8 }] }, { disk: [{ size: 4 }] })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-shrunk']),
  });
});

test('a new clone must be as large as its template', () => {
  const options = { actions: 'create', facts: { 9000: 'scsi0: ceph:base-9000-disk-0,size=10G' } };
  expect(lintVm(CLONE, { disk: [disk('scsi0', 0, { size: 8 })] }, options)).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-shrunk']),
  });
  expect(lintVm(CLONE, { disk: [disk('scsi0', 0)] }, options)).toMatchObject({ verdict: 'real', impact: 'change' });
});
