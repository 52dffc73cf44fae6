import { quote } from '../../hcl/escapes.ts';
import { isDriveDifference } from '../../providers/prediction.ts';
import { has, TELMATE } from '../../providers/telmate/releases.ts';
import type { Drive } from '../../pve/guest.ts';
import { formatSize } from '../../pve/size.ts';
import type { ProviderChange } from '../change.ts';
import { allDrives } from '../lines.ts';
import { advise, blockForDrive } from '../old-values.ts';
import { type Claim, type PlanReporter, type ProviderRule, TELMATE_VMS } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';
import { describeDrive, isDisplaced, isSwappedForBlank, mayBeHidden } from './support/drives.ts';
import { SKIP_FIRST_3X } from './support/going-back.ts';

function noteWhatMayHide(change: ProviderChange, report: PlanReporter): void {
  const stopsIgnoring = change.prediction.drives.some(({ before }) => before?.kind === 'ignored');
  if (!stopsIgnoring && !mayBeHidden(change, 'ide3')) return;
  const which = stopsIgnoring || mayBeHidden(change, 'scsi0') ? 'a drive' : 'a drive on ide3';
  report.caveat(
    `The plan may leave out ${which} that the configuration does not declare, and any update deletes it. ${ASK_FOR_FACTS}`,
  );
}

function adviceFor(change: ProviderChange, drive: Drive, declared: Drive | undefined): Omit<Claim, 'message'> {
  if (drive.kind === 'cloudinit' && has(change.release, 'ignoresDiskBlocks'))
    return {
      help:
        drive.slot === 'ide3'
          ? `To keep the drive, write cloudinit_cdrom_storage = ${quote(drive.storage ?? '')}.`
          : `This release keeps a cloud-init drive only on ide3, so ${SKIP_FIRST_3X}`,
    };
  const place = declared ? `, in place of the block for ${drive.slot}` : '';
  return {
    ...advise(blockForDrive(change, drive.slot), (values) => `To keep the drive, write ${values}${place}.`),
    isUndeclared: !declared || isSwappedForBlank(drive, declared),
  };
}

export const hiddenDriveRemoved: ProviderRule = {
  id: 'telmate/hidden-drive-removed',
  summary: 'The plan does not show a drive that the configuration lacks, and the update deletes it.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['update'],
  checkPlan(change, report) {
    if (!change.facts) return noteWhatMayHide(change, report);
    const hidden = change.prediction.hidden.filter(isDriveDifference);
    const isMoved = allDrives(change).some(({ after }) => after?.kind === 'cloudinit');
    // The plan shows a slot that was ignored, but not what is in it.
    const revealed = change.prediction.drives.flatMap(({ key, before, after }) =>
      before?.kind === 'ignored' ? { before: change.facts?.drives.get(key), after } : [],
    );
    for (const { before, after } of [...hidden, ...revealed]) {
      if (!before || (before.kind === 'cloudinit' && isMoved)) continue;
      const drive = describeDrive(before);
      const advice = adviceFor(change, before, after);
      if (isSwappedForBlank(before, after)) {
        const size = formatSize(before.bytes ?? 0);
        report.hazard({
          message: `The plan does not show ${drive}, of ${size}. Applying puts a smaller, blank disk in its place.`,
          ...advice,
        });
      } else if (isDisplaced(before, after)) {
        report.hazard({
          message: `The plan does not show ${drive}, and the configuration does not declare it. Applying removes it.`,
          ...advice,
        });
      } else if (!after) {
        report.real({
          message: `The plan does not show ${drive}. Applying removes it.`,
          ...advice,
        });
      }
    }
  },
};
