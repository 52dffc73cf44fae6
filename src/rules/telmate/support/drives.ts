import { VM_TYPE } from '../../../providers/telmate/device-fields.ts';
import { has, mayHideDrive } from '../../../providers/telmate/releases.ts';
import { cloudInitDriveIn } from '../../../pve/devices.ts';
import type { Drive, Guest } from '../../../pve/guest.ts';
import { busOf } from '../../../pve/volumes.ts';
import type { ProviderChange } from '../../change.ts';

const NOUNS = {
  cdrom: 'CD drive',
  cloudinit: 'cloud-init drive',
  disk: 'disk',
  efi: 'EFI disk',
  host: 'host disk',
  ignored: 'drive',
  tpm: 'TPM state',
};

/** `the disk on scsi1`. Plan text may hide the slot. */
export function describeDrive({ kind, slot }: Drive): string {
  return busOf(slot) ? `the ${NOUNS[kind]} on ${slot}` : `the ${NOUNS[kind]}`;
}

/** Whether `after`, or an empty slot, takes the place of something that holds data. */
export function isDisplaced(before: Drive, after: Drive | undefined): boolean {
  if (before.kind === 'cdrom' || before.kind === 'ignored' || after?.kind === 'ignored') return false;
  return before.kind !== after?.kind;
}

/** 3.x takes a size below the disk's own as the order for a new disk. */
export function isSwappedForBlank(before: Drive, after: Drive | undefined): boolean {
  return before.kind === 'disk' && after?.kind === 'disk' && (after.bytes ?? Infinity) < (before.bytes ?? 0);
}

export const cloudInitDriveOf = (guest: Guest): Drive | undefined => cloudInitDriveIn(guest.drives.values());

/** Whether the refresh could have left a drive in this slot out of the plan. */
export function mayBeHidden(change: ProviderChange, slot: string): boolean {
  if (change.type !== VM_TYPE || !has(change.release, 'hasDiskTree')) return false;
  const { disk, disks } = change.before;
  // Plan text hides a list that does not change, and then only the HCL tells list from tree.
  const list = disk ?? (disks ? undefined : change.config?.values.disk);
  return mayHideDrive(change.release, Array.isArray(list) && list.length > 0, slot);
}
