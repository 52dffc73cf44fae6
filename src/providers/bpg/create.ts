import { blockIn, blocksIn, stringsIn, type Json, type JsonObject } from '../../util/json.ts';
import type { Release } from '../releases.ts';
import { declaredDevices, isDriveOrNic } from './boot-order.ts';
import { DEFAULT_CLOUD_INIT_SLOT } from './read-drives.ts';
import { has } from './releases.ts';

/** A clone may inherit any device, and a drive whose slot is not known may be any. */
export function missingOnCreate(values: JsonObject): string[] {
  const declared = declaredDevices(values);
  if (blockIn(values.clone) || declared.some((device) => typeof device !== 'string')) return [];
  const order = stringsIn(values.boot_order);
  // A new VM skips what it lacks, and boots from the first disk that it has.
  if (blocksIn(values.disk).some((disk) => order.some((device) => device === disk.interface))) return [];
  return order.filter((device) => isDriveOrNic(device) && !declared.includes(device));
}

/** Whether a `cdrom` block gives a new VM the node's own drive. */
export function createsHostDrive(release: Release, block: JsonObject): boolean {
  return !block.file_id && (block.enabled === true || has(release, 'ignoresCdromEnabled'));
}

/** State names the slot. HCL may leave it to the default, or on a clone to the template. */
export function cloudInitSlotIn(values: JsonObject): Json | undefined {
  const block = blockIn(values.initialization);
  return block && block.interface === undefined && !blockIn(values.clone) ? DEFAULT_CLOUD_INIT_SLOT : block?.interface;
}
