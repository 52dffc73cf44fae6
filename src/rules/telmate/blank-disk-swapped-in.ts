import { bootDevicesOf } from '../../providers/telmate/read-drives.ts';
import { has, TELMATE } from '../../providers/telmate/releases.ts';
import { driveAt, drivesIn } from '../../pve/config.ts';
import { busOf } from '../../pve/volumes.ts';
import { isZero, type JsonObject } from '../../util/json.ts';
import { linesIfAny } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';
import { requestOfBlock } from './support/request.ts';

const isOnUnreadBus = (disk: JsonObject): boolean => disk.type === 'ide' || disk.type === 'sata';

export const blankDiskSwappedIn: ProviderRule = {
  id: 'telmate/blank-disk-swapped-in',
  summary: "2.x has lost track of a disk's volume, so an update puts a blank disk in its slot.",
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  actions: ['update'],
  checkPlan(change, report) {
    const { outcome, current } = change.prediction;
    for (const { slot, path = [], isNew } of drivesIn(outcome.config)) {
      if (!isNew) continue;
      // A refresh can miss a disk, and the boot order then gives it away.
      if (driveAt(current, slot)?.kind === 'disk' || (!change.facts && bootDevicesOf(change.before).includes(slot))) {
        report.impact('loss');
        report.hazard({
          lines: linesIfAny(change.linesAt(...path)),
          path,
          message:
            'The provider does not know the volume of this disk. Applying detaches the disk and puts a blank one in its place.',
          help: 'Set volume to the name that qm config shows, or run: tfpx upgrade --to telmate',
        });
      } else if (!change.facts) {
        const isUnread = isOnUnreadBus({ type: busOf(slot) }) && has(change.release, 'cannotReadIdeOrSata');
        const cause = isUnread ? 'cannot see IDE and SATA disks' : 'can miss a disk whose number another drive has too';
        report.caveat(
          `This release ${cause}. If the VM has a disk on ${slot} already, a blank one takes its place. ${ASK_FOR_FACTS}`,
        );
      }
    }
  },
  checkConfig(resource, report) {
    if (!has(resource.release, 'cannotReadIdeOrSata') || resource.isIgnored('disk')) return;
    for (const [position, disk] of requestOfBlock(resource).blocks('disk').entries()) {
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
