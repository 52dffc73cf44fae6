import { expect, test } from 'vitest';
import { disk, lintVm } from '../../support/bpg.ts';

const controller = (slot: string, from: string | null, to: string) =>
  lintVm({ disk: [disk(slot, 0)], scsi_hardware: from }, { scsi_hardware: to });

test('other firmware is a hazard', () => {
  expect(lintVm({ bios: 'ovmf' }, { bios: 'seabios' })).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/boot-hardware-changed']),
  });
});

test("the provider's default controller is one for a VM that has PVE's", () => {
  expect(controller('scsi0', null, 'virtio-scsi-pci')).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/boot-hardware-changed']),
  });
});

test('the same driver, or a boot disk on another bus, is real', () => {
  expect(controller('scsi0', 'virtio-scsi-pci', 'virtio-scsi-single')).toMatchObject({ verdict: 'real' });
  expect(controller('virtio0', 'virtio-scsi-pci', 'lsi')).toMatchObject({ verdict: 'real' });
});
