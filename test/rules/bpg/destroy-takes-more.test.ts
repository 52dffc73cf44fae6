import { expect, test } from 'vitest';
import { disk, lintVm } from '../../support/bpg.ts';

const destroyedWith = (volume: string) =>
  lintVm(
    { disk: [disk('scsi0', 0)] },
    {},
    { actions: 'delete', facts: { 100: `scsi0: local-lvm:vm-100-disk-0\nscsi1: ${volume}` } },
  );

test("an undeclared disk of the VM's own is named", () => {
  expect(destroyedWith('ceph:vm-100-disk-0').finding('bpg/destroy-takes-more')?.message).toContain('scsi1');
});

test("another VM's volume survives", () => {
  expect(destroyedWith('ceph:vm-9999-pvc-1').rules).not.toContain('bpg/destroy-takes-more');
});
