import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate, oldDisk } from '../../support/telmate.ts';

const inConfig = configVerdicts('blank-disk-swapped-in');
const addSata = (options = {}) =>
  lintUpdate(
    '2.9.11',
    { disk: [oldDisk(0)] },
    { disk: [oldDisk(0), { type: 'sata', storage: 'ceph', size: '5G' }] },
    options,
  );

test('a block that seems new replaces the disk that guest facts show in its slot', () => {
  expect(
    addSata({ guests: { 100: { scsi0: 'ceph:vm-100-disk-0,size=20G', sata1: 'ceph:vm-100-disk-1,size=5G' } } }),
  ).toMatchObject({
    verdict: 'hazard',
    impact: 'loss',
  });
});

test('it is a new disk if the slot is free, and a caveat if that is not known', () => {
  expect(addSata({ guests: { 100: { memory: '512' } } }).verdict).toBe('real');
  expect(addSata().caveats.join()).toContain('IDE and SATA');
});

test('any update replaces a disk whose volume is not in state', () => {
  expect(lintUpdate('2.9.14', { disk: [oldDisk(0, { volume: '' })] }, { name: 'b' }).impact).toBe('loss');
  expect(lintUpdate('2.9.14', { disk: [oldDisk(0)] }, { name: 'b' }).impact).toBe('change');
});

test('lint-config finds a bus that the release cannot read', async () => {
  const body = 'disk {\ntype = "sata"\nsize = "8G"\nstorage = "ceph"\n}';
  expect([await inConfig('2.9.11', body), await inConfig('2.9.14', body)]).toEqual([['hazard'], []]);
});

test('the old boot order gives away a disk that a refresh missed, and any other new disk gets a caveat', () => {
  const add = (boot) =>
    lintUpdate('2.9.14', { boot, disk: [] }, { disk: [{ type: 'virtio', storage: 'nfs', size: '10G' }] });
  expect(add('order=virtio0;net0')).toMatchObject({ verdict: 'hazard', impact: 'loss' });
  expect(add('order=net0')).toMatchObject({ verdict: 'real', impact: 'change' });
  expect(add('order=net0').caveats.join()).toContain('a disk on virtio0 already');
});
