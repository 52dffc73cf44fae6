import { UNKNOWN_TEXT } from '../terraform/marks.ts';
import type { Changes, Refusal } from './calls.ts';
import { driveAt, drivesIn, isDrive, isNic, textAt, type Entry, type GuestConfig } from './config.ts';
import type { Drive } from './guest.ts';
import { canonicalSetting, OS_TYPES } from './settings.ts';
import { busOf, formatOf, storageOf } from './volumes.ts';

// The checks of update_vm_api in qemu-server's PVE/API2/Qemu.pm, and of update_vm in pve-container's PVE/API2/LXC/Config.pm.

const DNS_NAME = /^([a-z\d]([a-z\d-]*[a-z\d])?(\.|$))+$/i;

export const isDnsName = (name: string): boolean => DNS_NAME.test(name);

function isInvalid(key: string, entry: Entry): boolean {
  if (isDrive(entry))
    return busOf(key) === 'virtio' ? 'ssd' in entry.options : /^(ide|sata)/.test(key) && 'iothread' in entry.options;
  if (isNic(entry)) return /^.[13579BDF]:/.test(entry.mac ?? '');
  if (entry.includes(UNKNOWN_TEXT)) return false;
  if (key === 'ostype') return !OS_TYPES.includes(entry);
  if (key === 'name') return !isDnsName(entry);
  return key === 'tags' && /[^\w+.;, -]/.test(entry);
}

/** QEMU's own arguments, and a device of the node that no resource mapping stands for. */
export function needsRoot(key: string, entry: Entry): boolean {
  if (typeof entry !== 'string' || !entry) return false;
  return key === 'args' || (/^(hostpci|usb)\d+$/.test(key) && !/(^|,)(mapping=|(host=)?spice)/.test(entry));
}

const refusalFor = (reason: Refusal['reason'], keys: string[]): Refusal | undefined =>
  keys.length > 0 ? { reason, keys } : undefined;

const isProtected = (config: GuestConfig): boolean =>
  canonicalSetting('vm', 'protection', textAt(config, 'protection')) === '1';

function balloonRefusal(config: GuestConfig, { set }: Changes): Refusal | undefined {
  if (!set.has('memory') && !set.has('balloon')) return undefined;
  const numberAt = (key: string): number => Number(textAt({ entries: set }, key) ?? textAt(config, key));
  return numberAt('balloon') > numberAt('memory') ? { reason: 'balloon-above-memory', keys: ['balloon'] } : undefined;
}

/** Why PVE turns a request down before it saves any of it. */
export function refusalOfRequest(config: GuestConfig, changes: Changes): Refusal | undefined {
  const { set, delete: deletes } = changes;
  if (set.size + deletes.length === 0) return { reason: 'empty-request', keys: [] };
  const keys = [...set.keys()];
  const removed = deletes.filter((key) => driveAt(config, key) && driveAt(config, key)?.kind !== 'ignored');
  const guarded = config.kind === 'vm' ? removed : [...removed, ...keys.filter((key) => isDrive(set.get(key)))];
  const invalid = config.kind === 'vm' ? keys.filter((key) => isInvalid(key, set.get(key) as Entry)) : [];
  return (
    refusalFor(
      'set-and-delete',
      deletes.filter((key) => set.has(key)),
    ) ??
    refusalFor('invalid-value', invalid) ??
    balloonRefusal(config, changes) ??
    refusalFor('protected', guarded.length > 0 && isProtected(config) ? guarded : [])
  );
}

/** Why PVE stops at a drive that it is sent. `volumes` are all that the guest has, if that is known. */
export function refusalOfDrive(config: GuestConfig, drive: Drive, volumes?: readonly string[]): Refusal | undefined {
  const { slot, kind, volume, format, isNew } = drive;
  if (kind === 'cloudinit') {
    const isTaken = drivesIn(config).some((other) => other.kind === kind && other.slot !== slot);
    return isTaken ? { reason: 'second-cloud-init', keys: [slot] } : undefined;
  }
  if (config.kind !== 'vm' || (kind !== 'disk' && kind !== 'cdrom') || isNew || !volume || !storageOf(volume))
    return undefined;
  if (format && format !== UNKNOWN_TEXT && format !== formatOf(volume))
    return { reason: 'format-mismatch', keys: [slot] };
  // Another guest's volume may well exist.
  const owner = kind === 'disk' && /vm-\d+-/.exec(volume)?.[0];
  const isMissing = owner && volumes?.some((other) => other.includes(owner)) && !volumes.includes(volume);
  return isMissing ? { reason: 'missing-volume', keys: [slot] } : undefined;
}
