import { expect, test } from 'vitest';
import { pendingOnlyForVgaOrder } from '../../lab/judge.js';
import { alters, meaningOf } from '../../lab/meaning.js';

const DISK = 'local-lvm:vm-100-disk-0';
const meaning = (config: object, pending = {}) =>
  meaningOf({ guests: { 100: { type: 'qemu', config, pending } }, ha: {} }, 100);

// The key, its value, another spelling of that value, and a look-alike that means something else.
test.each([
  ['scsi0', `${DISK},size=8G`, `${DISK},backup=1,cache=none,size=8G`, `${DISK},backup=0,cache=none,size=8G`],
  ['scsi0', `${DISK},size=8G`, `file=${DISK},size=8G`, 'local-lvm:vm-100-disk-1,size=8G'],
  ['net0', 'virtio=BC:24:11:00:00:AA', 'virtio=bc:24:11:00:00:aa,firewall=0', 'virtio=BC:24:11:00:00:AB'],
  ['tags', 'prod;web', 'web;Prod', 'web'],
  ['scsihw', undefined, 'lsi', 'virtio-scsi-pci'],
  ['vga', 'qxl,memory=32', 'memory=32,type=qxl', 'memory=32,type=std'],
  ['boot', 'order=scsi0;net0', 'order=scsi0;net0 ', 'order=net0;scsi0'],
])('%s: %s is the same as %s, and differs from %s', (key, value, respelled, changed) => {
  const altersTo = (after: string) => alters({ effect: 'config', detail: `${key}: ${value ?? '(unset)'} -> ${after}` });
  expect(meaning({ [key]: respelled })).toEqual(meaning({ [key]: value }));
  expect(meaning({ [key]: changed })).not.toEqual(meaning({ [key]: value }));
  expect([altersTo(respelled), altersTo(changed)]).toEqual([false, true]);
});

test('a pending removal counts as made', () => {
  expect(meaning({ scsi0: DISK }, { scsi0: null })).toEqual(meaning({}));
  expect(meaning({ scsi0: DISK })).not.toEqual(meaning({}));
});

test('the order of vga excuses a restart only if nothing else is pending', () => {
  const reorder = 'vga: type=qxl,memory=32 -> memory=32,type=qxl';
  const journal = [
    [100, reorder],
    [101, reorder],
    [101, 'scsihw: (unset) -> lsi'],
    [102, 'vga: type=qxl,memory=32 -> memory=64,type=qxl'],
    [103, 'vga: (unset) -> type=std'],
  ].map(([vmid, detail]) => ({ vmid, effect: 'pending', detail }));
  expect(pendingOnlyForVgaOrder(journal)).toEqual([100]);
});
