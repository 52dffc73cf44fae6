import { expect, test } from 'vitest';
import { disk, lintUpdate, nic, oldDisk, tree } from '../../support/telmate.ts';

test.each([
  ['a listed attribute that is never sent', 'rc04', {}, { os_type: 'ubuntu' }, 'restart'],
  ['the same, once the list is gone', 'rc07', {}, { os_type: 'ubuntu' }, 'none'],
  ['a zero for null', 'rc6', { numa: false }, { numa: null }, 'none'],
  ['new keys', 'rc04', { sshkeys: 'a' }, { sshkeys: 'b' }, 'restart'],
  ['new keys', 'rc07', { sshkeys: 'a' }, { sshkeys: 'b' }, 'change'],
  ['ciupgrade turned on', 'rc07', { ciupgrade: false }, { ciupgrade: true }, 'restart'],
  ['ciupgrade turned off', 'rc07', { ciupgrade: true }, { ciupgrade: false }, 'change'],
  ['memory that can be hot-plugged', 'rc07', { hotplug: 'memory', memory: 1024 }, { memory: 2048 }, 'change'],
  ['memory of a stopped VM', 'rc07', { vm_state: 'stopped', memory: 1024 }, { memory: 2048 }, 'change'],
  ['a CPU limit', 'rc07', { cpu: [{ limit: 0 }] }, { cpu: [{ limit: 1 }] }, 'change'],
  ['more cores', 'rc07', { cpu: [{ cores: 1 }] }, { cpu: [{ cores: 2 }] }, 'restart'],
  ['a new SCSI disk', 'rc07', tree({}), tree({ scsi1: disk() }), 'change'],
  ['a new SATA disk', 'rc07', tree({}), tree({ sata1: disk() }), 'restart'],
  [
    'a cache mode that is the default',
    'rc07',
    tree({ scsi0: disk() }),
    tree({ scsi0: disk({ cache: 'none' }) }),
    'restart',
  ],
  ['a larger disk', '2.9.14', { disk: [oldDisk(0)] }, { disk: [oldDisk(0, { size: '30G' })] }, 'restart'],
  ['a NIC without hotplug', 'rc07', { hotplug: 'usb', network: [] }, { network: [nic(0)] }, 'restart'],
  ['a VLAN without hotplug', 'rc6', { hotplug: 'usb', network: [nic(0)] }, { network: [nic(0, { tag: 5 })] }, 'change'],
  ['a shutdown', 'rc6', { vm_state: 'running' }, { vm_state: 'stopped' }, 'restart'],
])('%s in %s', (_, release, before, edits, impact) => {
  expect(lintUpdate(release, before, edits).impact).toBe(impact);
});

test('a restart leaves a false diff false', () => {
  expect(lintUpdate('rc6', { bootdisk: '' }, { bootdisk: 'scsi0' })).toMatchObject({
    verdict: 'noise',
    impact: 'restart',
  });
});

test('a container is stopped, but never restarted', () => {
  const edit = (edits) => lintUpdate('rc07', { start: true, cores: 1 }, edits, { container: true }).impact;
  expect([edit({ start: false }), edit({ cores: 2 })]).toEqual(['restart', 'change']);
});
