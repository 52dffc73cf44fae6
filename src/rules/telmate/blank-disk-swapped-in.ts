import { hiddenDiskCount } from '../../providers/telmate/plan-text.ts';
import { bootDevicesOf } from '../../providers/telmate/read-drives.ts';
import { firstAfter, has, TELMATE } from '../../providers/telmate/releases.ts';
import { driveAt, drivesIn } from '../../pve/config.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import type { Drive } from '../../pve/guest.ts';
import { busOf } from '../../pve/volumes.ts';
import { isZero, objectsIn, type JsonObject } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { linesIfAny } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';
import { requestOfBlock } from './support/request.ts';

const isOnUnreadBus = (disk: JsonObject): boolean => disk.type === 'ide' || disk.type === 'sata';

const HIDDEN_VOLUMES =
  'This release can miss a disk whose number another drive has too, and any update then puts a blank one in its place. Plan text hides that: lint the plan as JSON.';

function mayMissDisk(facts: GuestFacts | undefined): boolean {
  const numberOf = (slot: string): string => slot.replace(/\D/g, '');
  const drives = [...(facts?.drives.values() ?? [])];
  const sharesNumber = (disk: Drive): boolean =>
    drives.some((other) => other !== disk && numberOf(other.slot) === numberOf(disk.slot));
  return !facts || drives.some((drive) => drive.kind === 'disk' && sharesNumber(drive));
}

/** The drives that the update orders anew. A disk's number is its position among all blocks, hidden ones too. */
function newDrives({ prediction: { outcome, drives, edit } }: ProviderChange, hidden: number): Drive[] {
  if (!edit.hidesValues) return drivesIn(outcome.config).filter(({ isNew }) => isNew);
  return drives.flatMap(({ after }) =>
    after?.isNew ? { ...after, slot: after.slot.replace(/\d+$/, (shown) => String(Number(shown) + hidden)) } : [],
  );
}

export const blankDiskSwappedIn: ProviderRule = {
  id: 'telmate/blank-disk-swapped-in',
  summary: "2.x has lost track of a disk's volume, so an update puts a blank disk in its slot.",
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  actions: ['update'],
  checkPlan(change, report) {
    const { current, edit } = change.prediction;
    const hidden = hiddenDiskCount(change);
    if (edit.hidesValues && (hidden !== 0 || objectsIn(change.before.disk).length > 0) && mayMissDisk(change.facts))
      report.caveat(HIDDEN_VOLUMES);
    for (const { slot, path = [] } of newDrives(change, hidden ?? 0)) {
      const old = change.facts?.drives.get(slot) ?? driveAt(current, slot);
      // A refresh can miss a disk, and the boot order then gives it away.
      if (old?.kind === 'disk' || (!change.facts && bootDevicesOf(edit.before).includes(slot))) {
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
        fixedIn: firstAfter('cannotReadIdeOrSata'),
      });
    }
  },
};
