import { expect, test } from 'vitest';
import { configVerdicts, disk, lintUpdate, nic, tree } from '../../support/telmate.ts';

const inConfig = configVerdicts('boot-order-missing-device');
const vm = { boot: 'order=scsi0;net1', network: [nic(0), nic(1)], ...tree({ scsi0: disk() }) };

test('a new order that names no such drive fails', () => {
  expect(lintUpdate('rc07', vm, { boot: 'order=virtio0' })).toMatchObject({ verdict: 'hazard', impact: 'fail' });
  expect(lintUpdate('rc07', vm, { boot: 'order=net0;scsi0' })).toMatchObject({ verdict: 'real', impact: 'restart' });
});

test('so does removing a device that the old order names', () => {
  expect(lintUpdate('rc07', vm, { network: [nic(0)] }).impact).toBe('fail');
});

test('a 2.x VM may have drives that are not declared, so only guest facts tell', () => {
  const reorder = (options = {}) => lintUpdate('2.9.14', { boot: 'c' }, { boot: 'order=scsi0' }, options).verdict;
  expect([reorder(), reorder({ guests: { 100: { virtio0: 'ceph:vm-100-disk-0' } } })]).toEqual(['real', 'hazard']);
});

test('lint-config is silent where a slot is unknown', async () => {
  const body = (slot) => `boot = "order=scsi0"\ndisk {\nslot = ${slot}\n}`;
  expect([await inConfig('rc07', body('"sata0"')), await inConfig('rc07', body('var.unknown'))]).toEqual([
    ['hazard'],
    [],
  ]);
});
