import { expect, test } from 'vitest';
import { disk, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a disk in the middle of the list is a hazard', async () => {
  expect(await lintCase('bpg-disk-inserted-mid-list')).toMatchObject({
    verdict: 'hazard',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/volume-attached-twice']),
  });
});

test('one at the end is real, also where the text hides the others', async () => {
  expect(await lintCase('bpg-disk-appended')).toMatchObject({ verdict: 'real', impact: 'change', rules: [] });
  expect(await lintCase('bpg-sata-disk-appended', { input: 'text' })).toMatchObject({
    verdict: 'real',
    impact: 'change',
    rules: [],
  });
});

test('one that imports an image gets its own volume', () => {
  expect(
    lintVm(
      { disk: [disk('scsi1', 0)] },
      { disk: [disk('scsi0', 0, { import_from: 'local:import/a.qcow2' }), disk('scsi1', 0)] },
    ),
  ).toMatchObject({ verdict: 'real' });
});
