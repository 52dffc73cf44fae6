import { expect, test } from 'vitest';
import { disk, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const imported = disk('scsi0', 0, { import_from: 'local:import/noble.qcow2' });
const otherGrown = (version: string) =>
  lintVm({ disk: [imported, disk('scsi1', 1)] }, { disk: [imported, disk('scsi1', 1, { size: 20 })] }, { version });

test('an edit of another disk is enough, on the releases that do it', () => {
  expect(
    ['0.79.0', '0.82.0', '0.82.1', '0.87.0', '0.88.0', '0.89.0'].map((version) => otherGrown(version).impact),
  ).toEqual(['loss', 'loss', 'change', 'change', 'loss', 'change']);
});

test('plan text needs the HCL, and says so without it', async () => {
  expect(await lintCase('bpg-import-from-reimports', { input: 'text' })).toMatchObject({ verdict: 'hazard' });
  const bare = await lintCase('bpg-import-from-reimports', { input: 'text', edit: () => {} });
  expect(bare.finding('bpg/disk-imported-again')).toMatchObject({
    verdict: 'real',
    message: expect.stringContaining('hides'),
  });
});

test('an image whose id is not known yet counts in HCL', async () => {
  expect((await lintBody('disk {\ninterface = "scsi0"\nimport_from = var.open\n}\n', '0.88.0')).found).toEqual([
    'hazard disk-imported-again',
  ]);
  expect((await lintBody('disk {\ninterface = "scsi0"\nimport_from = var.open\n}\n', '0.89.0')).found).toEqual([]);
});
