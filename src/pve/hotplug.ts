import type { Refusal } from './calls.ts';
import { isDrive, isNic, PLACEMENT_KEYS, type Entry } from './config.ts';
import { COLD_DRIVE_OPTIONS, isOptical } from './devices.ts';
import type { Drive, Nic } from './guest.ts';
import { bootOrderIn, canonicalSetting } from './settings.ts';
import { busOf } from './volumes.ts';

// What PVE can do to a running VM. Anything else becomes a pending change, which waits for a restart.
// From vmconfig_hotplug_pending, vmconfig_update_disk and vmconfig_update_net in qemu-server's PVE/QemuServer.pm.

export type HotplugDevice = 'cpu' | 'disk' | 'memory' | 'network' | 'usb';

const LIVE_SETTING =
  /^(ci[a-z]+|cpulimit|cpuunits|description|hookscript|ipconfig\d+|name|nameserver|onboot|protection|searchdomain|shares|sshkeys|startup|tags)$/;

const HOTPLUG_OF_SETTING = new Map<string, HotplugDevice>([
  ['memory', 'memory'],
  ['tablet', 'usb'],
  ['vcpus', 'cpu'],
]);

/** A setting that a VM is running with. */
export type RunningVm = (key: string) => string | undefined;

export function hotplugs(hotplug: string | undefined, device: HotplugDevice): boolean {
  return (!hotplug || hotplug === '1' ? 'network,disk,usb' : hotplug).includes(device);
}

/** Only whether cloned disks are trimmed can change, and only while the agent is on. */
function agentWaits(before: string, after: string): boolean {
  const [old, next] = [before, after].map((text) => canonicalSetting('vm', 'agent', text).replace(/,fstrim\w+=1/, ''));
  return !before || before === '0' || !after || old !== next;
}

function settingWaits(vm: RunningVm, key: string, before = '', after = ''): boolean {
  if (LIVE_SETTING.test(key) || PLACEMENT_KEYS.includes(key)) return false;
  if (key === 'agent') return agentWaits(before, after);
  if (key === 'balloon') return (before === '0') !== (after === '0');
  if (key === 'hotplug') return /cpu|memory/.test(before + after);
  if (/^usb\d/.test(key)) return !hotplugs(vm('hotplug'), 'usb') || !/^(l26|win(8|10|11))$/.test(vm('ostype') ?? '');
  const device = HOTPLUG_OF_SETTING.get(key);
  return !device || !hotplugs(vm('hotplug'), device);
}

const isPluggable = (slot: string): boolean => busOf(slot) === 'scsi' || busOf(slot) === 'virtio';

function driveWaits(vm: RunningVm, slot: string, before: Drive | undefined, after: Drive | undefined): boolean {
  // A medium can be changed at any time.
  if (before && after && isOptical(before)) return false;
  if (!before || !after || !keepsVolume(before, after)) return !(hotplugs(vm('hotplug'), 'disk') && isPluggable(slot));
  const differs = (name: string): boolean => before.options[name] !== after.options[name];
  return !busOf(slot) || before.spelledOut !== after.spelledOut || COLD_DRIVE_OPTIONS.some(differs);
}

function nicWaits(vm: RunningVm, before: Nic | undefined, after: Nic | undefined): boolean {
  if (hotplugs(vm('hotplug'), 'network')) return false;
  if (!before?.options.bridge || !after?.options.bridge) return true;
  if (before.model !== after.model || before.mac !== after.mac) return true;
  return before.options.queues !== after.options.queues || before.options.mtu !== after.options.mtu;
}

export function keepsVolume(before: Drive, after: Drive | undefined): boolean {
  return after?.kind === before.kind && !after.isNew && after.volume === before.volume;
}

/** Whether a running VM takes a new value only at its next start. */
export function waitsForRestart(vm: RunningVm, key: string, before?: Entry, after?: Entry): boolean {
  const either = before ?? after;
  if (isDrive(either)) return driveWaits(vm, key, before as Drive | undefined, after as Drive | undefined);
  if (isNic(either)) return nicWaits(vm, before as Nic | undefined, after as Nic | undefined);
  return settingWaits(vm, key, before as string | undefined, after as string | undefined);
}

/** Why PVE tries to change a drive of a running VM, and fails. The change then stays pending. */
export function hotplugFailure(vm: RunningVm, before: Drive, after: Drive | undefined): Refusal | undefined {
  const { slot, kind } = before;
  if (!busOf(slot) || kind === 'ignored') return undefined;
  if (after && isOptical(before) !== isOptical(after)) return { reason: 'media-type', keys: [slot] };
  const isUnplugged = after ? !isOptical(before) && !keepsVolume(before, after) : isPluggable(slot);
  if (!isUnplugged || !hotplugs(vm('hotplug'), 'disk')) return undefined;
  const order = bootOrderIn(vm('boot'));
  const isBootDisk = order.length > 0 ? order.includes(slot) : vm('bootdisk') === slot;
  return isBootDisk || !isPluggable(slot) ? { reason: 'unplug', keys: [slot] } : undefined;
}
