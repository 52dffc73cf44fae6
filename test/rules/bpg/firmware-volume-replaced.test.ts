import { expect, test } from 'vitest';
import { lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

const tpmOn = (datastore_id: string) => ({ tpm_state: [{ datastore_id, version: 'v2.0' }] });

test('an edit of the EFI disk loses it', async () => {
  expect(await lintCase('bpg-efi-edit-new-volume')).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/firmware-volume-replaced']),
  });
});

test('an added TPM is a hazard only if facts show that the VM has one', async () => {
  expect(await lintCase('bpg-tpm-after-import', { facts: true })).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
    rules: expect.arrayContaining(['bpg/firmware-volume-replaced']),
  });
  expect(lintVm({}, tpmOn('ceph'), { facts: { 100: 'cores: 1' } })).toMatchObject({ verdict: 'real', caveats: [] });
});

test('another storage is a move from 0.101.0', () => {
  expect(lintVm(tpmOn('nfs'), tpmOn('ceph'), { version: '0.100.0' })).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
  });
  expect(lintVm(tpmOn('nfs'), tpmOn('ceph'), { version: '0.101.0' })).toMatchObject({
    verdict: 'real',
    impact: 'restart',
  });
});

test('a removal that the provider refuses loses nothing', () => {
  expect(lintVm({ ...tpmOn('ceph'), reboot_after_update: false }, { tpm_state: [] })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
  });
});
