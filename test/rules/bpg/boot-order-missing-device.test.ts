import { expect, test } from 'vitest';
import { CLONE, disk, lintBody, lintVm } from '../../support/bpg.ts';

const before = { boot_order: ['scsi0'], disk: [disk('scsi0', 0)], network_device: [{ bridge: 'vmbr0' }] };

test('a device that nothing declares fails the update', () => {
  expect(lintVm(before, { boot_order: ['virtio0'] })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['bpg/boot-order-missing-device']),
  });
});

test('another order of real devices is real', () => {
  expect(lintVm(before, { boot_order: ['net0', 'scsi0'] })).toMatchObject({ verdict: 'real', impact: 'restart' });
});

test('a clone may have inherited it, unless facts say not', () => {
  const sides = [{ ...before, ...CLONE }, { boot_order: ['virtio0'] }] as const;
  expect(lintVm(...sides)).toMatchObject({ verdict: 'real' });
  expect(lintVm(...sides, { facts: { 100: 'scsi0: ceph:vm-100-disk-0' } })).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
  });
});

test('a disk that the refused request removes is lost all the same', () => {
  expect(
    lintVm({ ...before, disk: [disk('scsi0', 0), disk('scsi1', 1)] }, { ...before, boot_order: ['sata0'] }),
  ).toMatchObject({ verdict: 'hazard', impact: 'loss' });
});

test('HCL shows it where every slot is known', async () => {
  expect((await lintBody('boot_order = ["virtio0"]\ndisk {\ninterface = "scsi0"\n\n}\n')).found).toEqual([
    'hazard boot-order-missing-device',
  ]);
  expect(
    (await lintBody('boot_order = ["virtio0"]\ndisk {\ninterface = "scsi0"\n\n}\ndisk {\ninterface = var.open\n}'))
      .found,
  ).toEqual([]);
});
