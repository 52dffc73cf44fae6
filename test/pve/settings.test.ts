import { expect, test } from 'vitest';
import { emptyGuest } from '../../src/pve/guest.ts';
import { canonicalSetting, setSetting, settingOf } from '../../src/pve/settings.ts';

test.each([
  ['tags', 'Web,eu web', 'eu;web', 'eu'],
  ['agent', '1,fstrim_cloned_disks=0', 'enabled=on,type=virtio', '1,type=isa'],
  ['cpu', 'host,flags=+pcid;+aes', 'flags=+aes;+pcid,cputype=host', 'host,flags=-aes;+pcid'],
  ['hotplug', '1', 'usb,network,disk', '0'],
  ['startup', '2,up=30', 'up=30,order=2', 'order=2,down=30'],
  ['usb1', '1-4,usb3=0', 'host=1-4', 'host=1-4,usb3=1'],
  ['hostpci0', '0000:01:00,rombar=1', 'host=0000:01:00', '0000:01:00,rombar=0'],
  ['smbios1', 'base64=1,serial=QTE=', 'serial=A1', 'serial=QTE='],
  ['boot', 'order=scsi0;net0', ' order=scsi0;net0 ', 'order=net0;scsi0'],
  ['memory', 'current=2048', 2048, 1024],
  ['onboot', 'yes', true, false],
])('%s: %j is %j, and not %j', (key, one, same, other) => {
  expect(canonicalSetting('vm', key, one)).toBe(canonicalSetting('vm', key, same));
  expect(canonicalSetting('vm', key, one)).not.toBe(canonicalSetting('vm', key, other));
});

test('a default is left out, and filled in again when read', () => {
  const vm = emptyGuest('vm');
  setSetting(vm, 'scsihw', 'lsi');
  setSetting(vm, 'memory', 2048);
  setSetting(vm, 'balloon', 2048);
  expect([...vm.settings.keys()]).toEqual(['memory']);
  expect(['scsihw', 'balloon', 'machine'].map((key) => settingOf(vm, key))).toEqual(['lsi', '2048', '']);
});
