import { expect, test } from 'vitest';
import { cdrom, disk, ISO, lintBody, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('facts reveal the disk, and without them it is a caveat', async () => {
  expect(await lintCase('bpg-undeclared-disk-detached', { facts: true })).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/undeclared-disk']),
  });
  expect(await lintCase('bpg-undeclared-disk-detached')).toMatchObject({
    verdict: 'real',
    caveats: [expect.stringContaining('detaches')],
  });
});

test('earlier releases leave it', async () => {
  expect(await lintCase('bpg-undeclared-disk-detached', { facts: true, version: '0.96.0' })).toMatchObject({
    verdict: 'real',
    impact: 'change',
  });
});

test('the boot order gives one away', async () => {
  expect(await lintCase('bpg-undeclared-boot-disk')).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/undeclared-disk']),
  });
});

test('a CD drive in the boot order counts as one only up to 0.92.0', () => {
  const before = { boot_order: ['ide2', 'scsi0'], disk: [disk('scsi0', 0)], ...cdrom(ISO) };
  const grown = (version: string) => lintVm(before, { disk: [disk('scsi0', 0, { size: 20 })] }, { version });
  expect(grown('0.92.0')).toMatchObject({ verdict: 'hazard', impact: 'fail' });
  expect(grown('0.93.0')).toMatchObject({ verdict: 'real', impact: 'change' });
});

test('HCL shows a clone that boots from one', async () => {
  const body = 'boot_order = ["scsi0", "ide2"]\nclone {\nvm_id = 9000\n}\n';
  expect((await lintBody(body + 'disk {\ninterface = "scsi1"\n\n}\n')).found).toEqual(['hazard undeclared-disk']);
  expect((await lintBody(body + 'disk {\ninterface = "scsi0"\n\n}\n')).found).toEqual([]);
});
