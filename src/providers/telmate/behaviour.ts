import { isFrom, isUpTo, type Release } from '../releases.ts';

/** The first and the last release in which something holds. */
export interface Span {
  from?: string;
  upTo?: string;
}

export function isIn(release: Release, { from, upTo }: Span): boolean {
  return (!from || isFrom(release, from)) && (!upTo || isUpTo(release, upTo));
}

/** Disks are addressed by position, and none is ever deleted. */
export const V2: Span = { upTo: '2.9.14' };

/** Every drive that is not declared is deleted. */
export const V3: Span = { from: '3.0.1-rc1' };

/** Has the `disks` tree, but still `iso` and `cloudinit_cdrom_storage`, and a `disk` block that does nothing. */
export const RC1: Span = { from: '3.0.1-rc1', upTo: '3.0.1-rc1' };

/** `disk` is a list of drives with named slots. */
export const SLOT_LIST: Span = { from: '3.0.1-rc4' };

/** Cloud-init settings and the balloon are sent even when they are empty. */
export const SENDS_EMPTY_VALUES: Span = { from: '3.0.1-rc4' };

/** A new `target_node` is taken as the place where the VM already is. */
export const CANNOT_MIGRATE: Span = { from: '3.0.1-rc1', upTo: '3.0.1-rc6' };

/** A `cdrom` block of the tree that sets nothing is taken for no block. */
export const SKIPS_EMPTY_CDROM: Span = { from: '3.0.1-rc9' };

/** A NIC's `rate` is sent as kB/s, and read back as B/s. */
export const WRONG_RATE_UNIT: Span = { from: '3.0.1-rc5', upTo: '3.0.2-rc07' };

/** Tests `automatic_reboot` the wrong way round, and removes an EFI disk that is not declared. */
export const RC08: Span = { from: '3.0.2-rc08', upTo: '3.0.2-rc08' };

/** Whether a refresh leaves the drive in `slot` out of the state, although an update would delete it. */
export function mayHideDrive(release: Release, usesList: boolean, slot: string): boolean {
  if (isIn(release, RC1)) return true;
  return usesList && (isFrom(release, '3.0.2-rc02') || (slot === 'ide3' && isUpTo(release, '3.0.1-rc9')));
}
