import type { JsonObject } from '../../util/json.ts';
import { busOf } from '../../pve/volumes.ts';
import { has } from './behaviour.ts';
import { cdromRequest } from './cdrom-update.ts';
import { fateOfDisk, opticalSlots, pairDisks, undeclaredDisks } from './disk-update.ts';
import { isClone, isProtected, oncePerEdit, type Edit } from './edit.ts';
import { powerEffect } from './power.ts';
import { isProviderSetting } from './read.ts';
import { blockIn, blocksIn, stringsIn } from './values.ts';
import { fateOfCloudInit, fateOfFirmware } from './volume-update.ts';

/** The drives and NICs that a VM's attributes declare, by the names that a boot order uses. */
export function declaredDevices(values: JsonObject): unknown[] {
  return [
    ...blocksIn(values.disk).map((disk) => disk.interface),
    ...opticalSlots(values),
    ...blocksIn(values.network_device).flatMap((nic, index) => (nic.enabled === false ? [] : [`net${index}`])),
  ];
}

export const isDriveOrNic = (device: string): boolean => busOf(device) !== undefined || /^net\d+$/.test(device);

/** The devices in a new boot order that the VM will not have. A clone may inherit any, which only guest facts show. */
export const missingBootDevices = oncePerEdit((edit): string[] => {
  const { before, after, facts } = edit;
  if (!edit.changes('boot_order') || edit.hidesDisks || (isClone(edit) && !facts)) return [];
  if (['disk', 'cdrom', 'network_device'].some((name) => edit.isUncertain(name))) return [];
  const [had, declared] = [declaredDevices(before), declaredDevices(after)];
  const known = facts ? Object.keys(facts.entries) : stringsIn(before.boot_order);
  return stringsIn(after.boot_order).filter(
    (device) => isDriveOrNic(device) && !declared.includes(device) && (had.includes(device) || !known.includes(device)),
  );
});

/** The slots of the disks that an update takes off a VM, with or without a line in the plan. */
function slotsWithoutBlock(edit: Edit): string[] {
  if (!edit.changes('disk')) return [];
  return [...pairDisks(edit).removed.map(({ slot }) => slot), ...undeclaredDisks(edit)];
}

/** Whether the update deletes a drive of a protected VM, or edits one of a protected container. */
export function breaksProtection(edit: Edit): boolean {
  if (!isProtected(edit)) return false;
  if (edit.kind === 'container') return edit.changes('disk') || edit.changes('mount_point');
  const cdrom = cdromRequest(edit);
  return (
    (cdrom !== undefined && cdrom.deletes.some((slot) => opticalSlots(edit.before).includes(slot))) ||
    slotsWithoutBlock(edit).some((slot) => fateOfDisk(edit, slot) === 'detached') ||
    fateOfFirmware(edit, 'tpm_state') === 'removed' ||
    fateOfCloudInit(edit) === 'recreated'
  );
}

/** Whether a VM's update fails before PVE has changed a drive, so that what it would lose is kept. */
export const isRefusedWhole = oncePerEdit((edit): boolean => {
  const { outcome, causes } = powerEffect(edit);
  return (
    (outcome === 'blocked' &&
      (edit.changes('tpm_state') || (causes.includes('initialization') && fateOfCloudInit(edit) !== 'untouched'))) ||
    cdromRequest(edit)?.isRefused === true ||
    missingBootDevices(edit).length > 0 ||
    breaksProtection(edit) ||
    (has(edit.release, 'guardsBootDisk') &&
      slotsWithoutBlock(edit).some((slot) => fateOfDisk(edit, slot) === 'refused-as-boot-disk'))
  );
});

/** Whether a container's update is a request with no options in it, which PVE refuses. */
export function sendsEmptyRequest({ kind, release, after, attributes }: Edit): boolean {
  if (kind !== 'container' || !has(release, 'sendsOnlyChanges')) return false;
  const dropsAllDevices = attributes.includes('device_passthrough') && !blockIn(after.device_passthrough);
  const isUnsent = (name: string): boolean =>
    isProviderSetting([name]) ||
    ['started', 'ipv4', 'ipv6'].includes(name) ||
    (name === 'device_passthrough' && dropsAllDevices) ||
    (name === 'start_on_boot' && !has(release, 'sendsStartOnBoot'));
  return attributes.length > 0 && attributes.every(isUnsent) && (dropsAllDevices || !has(release, 'skipsEmptyRequest'));
}
