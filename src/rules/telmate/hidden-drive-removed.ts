import { isDriveDifference } from '../../providers/prediction.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { formatSize } from '../../pve/size.ts';
import type { ProviderChange } from '../change.ts';
import { allDrives } from '../lines.ts';
import { TELMATE_VMS, type PlanReporter, type ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';
import { describeDrive, isDisplaced, isSwappedForBlank, mayBeHidden } from './support/drives.ts';

function noteWhatMayHide(change: ProviderChange, report: PlanReporter): void {
  const stopsIgnoring = change.prediction.drives.some(({ before }) => before?.kind === 'ignored');
  if (!stopsIgnoring && !mayBeHidden(change, 'ide3')) return;
  const which = stopsIgnoring || mayBeHidden(change, 'scsi0') ? 'a drive' : 'a drive on ide3';
  report.caveat(
    `The plan may leave out ${which} that the configuration does not declare, and any update deletes it. ${ASK_FOR_FACTS}`,
  );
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
      const help = 'Declare the drive in its slot, with the storage and size that it has.';
      if (isSwappedForBlank(before, after)) {
        const size = formatSize(before.bytes ?? 0);
        report.hazard({
          message: `The plan does not show ${drive}, of ${size}. Applying puts a smaller, blank disk in its place.`,
          help,
        });
      } else if (isDisplaced(before, after)) {
        report.hazard({
          message: `The plan does not show ${drive}, and the configuration does not declare it. Applying removes it.`,
          help,
        });
      } else if (!after) {
        report.real({
          message: `The plan does not show ${drive}. Applying removes it.`,
          help: 'To keep it, declare it in its slot.',
        });
      }
    }
  },
};
