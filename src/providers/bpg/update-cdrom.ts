import type { Changes } from '../../pve/calls.ts';
import { blockIn, stringIn, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import { Edit } from '../edit.ts';
import type { Release } from '../releases.ts';
import { driveOfCdrom, HOST_CDROM, slotOfCdrom } from './read-drives.ts';
import { has } from './releases.ts';

/** What an update sends for a `cdrom` block. */
interface CdromRequest {
  slot: string;
  /** What is put into the slot, if anything. */
  volume?: string;
  deletes: string[];
  /** The request both sets and deletes the slot, and PVE refuses all of it. */
  isRefused: boolean;
}

/** With no block the provider sends its default one: disabled, with a blank file, on `ide3`. */
export function requestForCdrom(release: Release, block: JsonObject | undefined, old?: JsonObject): CdromRequest {
  const slot = slotOfCdrom(block);
  const file = stringIn(block?.file_id);
  const isDisabled = block?.enabled !== true && !has(release, 'ignoresCdromEnabled');
  const volume = isDisabled && !has(release, 'sendsDisabledCdrom') ? undefined : file || HOST_CDROM;
  const deletes = old && slotOfCdrom(old) !== slot ? [slotOfCdrom(old)] : [];
  if (isDisabled && !file) deletes.push(slot);
  return { slot, volume, deletes, isRefused: volume !== undefined && deletes.includes(slot) };
}

/** Nothing if the block does not change, or if the plan does not show all that the request depends on. */
export const cdromRequest = oncePer((edit: Edit): CdromRequest | undefined => {
  if (!edit.changes('cdrom') || edit.isUncertain('cdrom')) return undefined;
  const [old, block] = [blockIn(edit.before.cdrom), blockIn(edit.after.cdrom)];
  if (edit.hidesValues && old && block) {
    const needed = has(edit.release, 'ignoresCdromEnabled') ? ['file_id'] : ['file_id', 'enabled'];
    if (needed.some((name) => block[name] === undefined)) return undefined;
  }
  return requestForCdrom(edit.release, block, old);
});

export function sendCdrom(edit: Edit, changes: Changes): void {
  const { slot, volume, deletes } = cdromRequest(edit) ?? { slot: '', deletes: [] };
  changes.delete.push(...deletes);
  if (volume) changes.set.set(slot, driveOfCdrom(slot, volume));
}
