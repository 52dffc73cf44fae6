import type { Drive, Guest, Nic } from '../guest.ts';
import { settingOf } from './settings.ts';
import { busOf } from './volumes.ts';

// What PVE can do to a running VM. Anything else becomes a pending change, which waits for a restart.

const LIVE_SETTING =
  /^(ci[a-z]+|cpulimit|cpuunits|description|ipconfig\d+|name|nameserver|onboot|protection|searchdomain|shares|sshkeys|startup|tags)$/;
const HOTPLUG_OF_SETTING = new Map([
  ['memory', 'memory'],
  ['tablet', 'usb'],
  ['vcpus', 'cpu'],
]);
const COLD_DRIVE_OPTIONS = ['aio', 'cache', 'discard', 'iothread', 'ro', 'ssd'];

export function hotplugs(vm: Guest, device: string): boolean {
  return settingOf(vm, 'hotplug').split(',').includes(device);
}

/** `vm` needs only its `hotplug` and `ostype`. The two values are canonical. */
export function settingWaits(vm: Guest, key: string, before: string, after: string): boolean {
  if (LIVE_SETTING.test(key)) return false;
  if (key === 'balloon') return before === '0' || after === '0';
  if (key === 'hotplug') return /cpu|memory/.test(before + after);
  if (/^usb\d/.test(key)) return !hotplugs(vm, 'usb') || !/^(l26|win(8|10|11))$/.test(settingOf(vm, 'ostype'));
  return !hotplugs(vm, HOTPLUG_OF_SETTING.get(key) ?? key);
}

export function isColdDriveOption(name: string): boolean {
  return COLD_DRIVE_OPTIONS.includes(name);
}

export function driveWaits(vm: Guest, before: Drive | undefined, after: Drive | undefined): boolean {
  if (before && after) {
    // A medium can be changed at any time, and a cloud-init drive is one.
    if (before.kind === 'cdrom' || before.kind === 'cloudinit') return false;
    if (before.kind === 'disk') return COLD_DRIVE_OPTIONS.some((name) => before.options[name] !== after.options[name]);
  }
  const bus = busOf((before ?? after)?.slot ?? '');
  return !(hotplugs(vm, 'disk') && (bus === 'scsi' || bus === 'virtio'));
}

export function nicWaits(vm: Guest, before: Nic | undefined, after: Nic | undefined): boolean {
  if (hotplugs(vm, 'network')) return false;
  if (!before || !after || before.model !== after.model || before.mac !== after.mac) return true;
  return before.options.queues !== after.options.queues || before.options.mtu !== after.options.mtu;
}
