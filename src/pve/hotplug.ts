import type { Drive, Nic } from './guest.ts';
import { busOf } from './volumes.ts';

// What PVE can do to a running VM. Anything else becomes a pending change, which waits for a restart.

export type HotplugDevice = 'cpu' | 'disk' | 'memory' | 'network' | 'usb';

const LIVE_SETTING =
  /^(ci[a-z]+|cpulimit|cpuunits|description|ipconfig\d+|name|nameserver|onboot|protection|searchdomain|shares|sshkeys|startup|tags)$/;
const HOTPLUG_OF_SETTING = new Map<string, HotplugDevice>([
  ['memory', 'memory'],
  ['tablet', 'usb'],
  ['vcpus', 'cpu'],
]);
const COLD_DRIVE_OPTIONS = ['aio', 'cache', 'discard', 'iothread', 'ro', 'ssd'];

/** The keys that decide what a VM can hot-plug, in any spelling. */
export interface RunningVm {
  hotplug: string | undefined;
  ostype?: string;
}

export function hotplugs({ hotplug }: RunningVm, device: HotplugDevice): boolean {
  return (!hotplug || hotplug === '1' ? 'network,disk,usb' : hotplug).includes(device);
}

/** The two values are canonical. */
export function settingWaits(vm: RunningVm, key: string, before: string, after: string): boolean {
  if (LIVE_SETTING.test(key)) return false;
  if (key === 'balloon') return before === '0' || after === '0';
  if (key === 'hotplug') return /cpu|memory/.test(before + after);
  if (/^usb\d/.test(key)) return !hotplugs(vm, 'usb') || !/^(l26|win(8|10|11))$/.test(vm.ostype ?? '');
  const device = HOTPLUG_OF_SETTING.get(key);
  return !device || !hotplugs(vm, device);
}

export function isColdDriveOption(name: string): boolean {
  return COLD_DRIVE_OPTIONS.includes(name);
}

export function driveWaits(vm: RunningVm, before: Drive | undefined, after: Drive | undefined): boolean {
  if (before && after) {
    // A medium can be changed at any time, and a cloud-init drive is one.
    if (before.kind === 'cdrom' || before.kind === 'cloudinit') return false;
    if (before.kind === 'disk') return COLD_DRIVE_OPTIONS.some((name) => before.options[name] !== after.options[name]);
  }
  const bus = busOf((before ?? after)?.slot ?? '');
  return !(hotplugs(vm, 'disk') && (bus === 'scsi' || bus === 'virtio'));
}

export function nicWaits(vm: RunningVm, before: Nic | undefined, after: Nic | undefined): boolean {
  if (hotplugs(vm, 'network')) return false;
  if (!before || !after || before.model !== after.model || before.mac !== after.mac) return true;
  return before.options.queues !== after.options.queues || before.options.mtu !== after.options.mtu;
}
