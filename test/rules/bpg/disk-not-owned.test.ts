import { expect, test } from 'vitest';
import { disk, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const grown = (path_in_datastore: string) =>
  lintVm(
    { disk: [disk('scsi0', 0, { path_in_datastore })] },
    { disk: [disk('scsi0', 0, { path_in_datastore, size: 20 })] },
  );

test("a linked clone's disk cannot be grown", async () => {
  expect(await lintCase('bpg-linked-clone-grown')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/disk-not-owned']),
  });
});

test("the VM's own file can, and that of a VM with a longer id cannot", () => {
  expect(grown('100/vm-100-disk-0.qcow2')).toMatchObject({ verdict: 'real' });
  expect(grown('vm-1000-disk-0')).toMatchObject({ verdict: 'hazard' });
});
