import type { Drive, Guest } from '../../../pve/guest.ts';
import { busOf } from '../../../pve/volumes.ts';
import { isIn, mayHideDrive, V3 } from '../../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../../providers/telmate/values.ts';
import type { ProviderChange } from '../../change.ts';
import { requestOf, valueBefore } from './request.ts';
import { updateOf } from './update.ts';
import { memoized } from './values.ts';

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

export function cloudInitDriveOf(guest: Guest): Drive | undefined {
  for (const drive of guest.drives.values()) if (drive.kind === 'cloudinit') return drive;
  return undefined;
}

/** PVE refuses to delete any drive of a protected guest, and with it the whole request. */
export function isProtected(change: ProviderChange): boolean {
  return change.action === 'update' && valueBefore(change, 'protection') === true;
}

/** Whether the refresh could have left a drive in this slot out of the plan. */
export function mayBeHidden(change: ProviderChange, slot: string): boolean {
  if (change.type !== VM_TYPE || !isIn(change.release, V3)) return false;
  const { disk, disks } = change.before;
  // Plan text hides a list that does not change, and then only the HCL tells list from tree.
  const list = disk ?? (disks ? undefined : change.config?.values.disk);
  return mayHideDrive(change.release, Array.isArray(list) && list.length > 0, slot);
}

export interface HiddenDrive {
  before: Drive;
  after: Drive | undefined;
}

/** The drives that guest facts show and the plan does not, with what the update puts in their slots. */
export const hiddenDrivesOf = memoized((change: ProviderChange): HiddenDrive[] => {
  const { facts } = change;
  if (!facts || change.action !== 'update' || change.type !== VM_TYPE) return [];
  const wanted = requestOf(change).guest('disks');
  if (!wanted) return [];
  const shown = new Map(updateOf(change).drives.map(({ before }) => [before?.slot, before?.kind]));
  return [...facts.drives.values()]
    .filter(({ slot }) => busOf(slot) && (shown.has(slot) ? shown.get(slot) === 'ignored' : mayBeHidden(change, slot)))
    .map((before) => ({ before, after: wanted.drives.get(before.slot) }));
});
