import { busOf } from '../../pve/volumes.ts';
import { blocksIn, stringsIn, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import { Edit } from '../edit.ts';
import { isClone } from './read.ts';
import { hidesDisks, opticalSlots } from './update-disks.ts';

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
export const missingBootDevices = oncePer((edit: Edit): string[] => {
  const { before, after, facts } = edit;
  if (!edit.changes('boot_order') || hidesDisks(edit) || (isClone(after) && !facts)) return [];
  if (['disk', 'cdrom', 'network_device'].some((name) => edit.isUncertain(name))) return [];
  const [had, declared] = [declaredDevices(before), declaredDevices(after)];
  const known = facts ? Object.keys(facts.entries) : stringsIn(before.boot_order);
  return stringsIn(after.boot_order).filter(
    (device) => isDriveOrNic(device) && !declared.includes(device) && (had.includes(device) || !known.includes(device)),
  );
});
