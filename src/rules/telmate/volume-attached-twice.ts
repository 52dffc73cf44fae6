import { V2 } from '../../providers/telmate/behaviour.ts';
import { slotOfEntry, writtenSlot } from '../../providers/telmate/drives.ts';
import { isZero, VM_TYPE } from '../../providers/telmate/values.ts';
import { objectsIn } from '../../util/json.ts';
import type { ProviderRule } from '../rule.ts';
import { linesIfAny } from './model/wording.ts';

export const volumeAttachedTwice: ProviderRule = {
  id: 'telmate/volume-attached-twice',
  summary: "2.x writes a disk's volume to a second slot, and leaves it in the first.",
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V2,
  actions: ['update'],
  checkPlan(change, report) {
    const old = objectsIn(change.before.disk);
    for (const [position, disk] of objectsIn(change.after.disk).entries()) {
      const before = old[position];
      // Plan text hides a volume that stays the same.
      const keepsVolume = before && disk.volume === before.volume && (change.resource.hidden || !isZero(disk.volume));
      if (!keepsVolume || change.isUnknown(['disk', position, 'type'])) continue;
      if (slotOfEntry(before, position) === writtenSlot(disk, position)) continue;
      const lines = change.linesAt('disk', position, 'type');
      report.hazard({
        lines: linesIfAny(lines),
        path: ['disk', position],
        message:
          'The type and position of this block name another slot than the disk has. Applying attaches its volume there too.',
        help: 'Keep type as it is, and each block at the position of its number. To move a disk, do so in Proxmox VE.',
      });
      report.impact('change');
    }
  },
};
