import { isIn, V2, type Span } from '../../providers/telmate/behaviour.ts';
import { writtenSlot } from '../../providers/telmate/drives.ts';
import { isZero, VM_TYPE } from '../../providers/telmate/values.ts';
import { objectsIn, type JsonObject } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import type { ProviderRule } from '../rule.ts';
import { requestOfBlock } from './model/request.ts';
import { ASK_FOR_FACTS, linesIfAny } from './model/wording.ts';

const UNREAD_BUSES: Span = { upTo: '2.9.11' };

/** A block without a volume is sent as the order for a new disk. Plan text hides the volume of a block that stays. */
function blocksWithoutVolume(change: ProviderChange): [number, JsonObject][] {
  const known = objectsIn(change.before.disk).length;
  return [...objectsIn(change.after.disk).entries()].filter(([position, disk]) => {
    return isZero(disk.volume) && (!change.resource.hidden || position >= known);
  });
}

function isOccupied(change: ProviderChange, position: number, disk: JsonObject): boolean {
  if (change.facts && !change.resource.hidden)
    return change.facts.drives.get(writtenSlot(disk, position))?.kind === 'disk';
  return objectsIn(change.before.disk)[position]?.type === disk.type;
}

const isOnUnreadBus = (disk: JsonObject): boolean => disk.type === 'ide' || disk.type === 'sata';

export const blankDiskSwappedIn: ProviderRule = {
  id: 'telmate/blank-disk-swapped-in',
  summary: "2.x has lost track of a disk's volume, so an update puts a blank disk in its slot.",
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V2,
  actions: ['update'],
  checkPlan(change, report) {
    for (const [position, disk] of blocksWithoutVolume(change)) {
      if (isOccupied(change, position, disk)) {
        const lines = change.linesAt('disk', position);
        report.hazard({
          lines: linesIfAny(lines),
          path: ['disk', position],
          message:
            'The provider does not know the volume of this disk. Applying detaches the disk and puts a blank one in its place.',
          help: 'Set volume to the name that qm config shows, or run: tfpx upgrade --to telmate',
        });
        report.impact('loss');
      } else if (!change.facts && isOnUnreadBus(disk) && isIn(change.release, UNREAD_BUSES)) {
        report.caveat(
          `This release cannot see IDE and SATA disks. If the VM has this one already, a blank disk takes its place. ${ASK_FOR_FACTS}`,
        );
      }
    }
  },
  checkConfig(resource, report) {
    if (!isIn(resource.release, UNREAD_BUSES) || resource.isIgnored('disk')) return;
    for (const [position, disk] of objectsIn(requestOfBlock(resource).value('disk')).entries()) {
      if (!isOnUnreadBus(disk) || !isZero(disk.volume)) continue;
      report.hazard({
        path: ['disk', position, 'type'],
        message:
          'This release cannot read IDE and SATA disks back, so every apply puts a new, blank disk in this slot.',
        help: 'Use scsi or virtio, or run: tfpx upgrade --to telmate',
      });
    }
  },
};
