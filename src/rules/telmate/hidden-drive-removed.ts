import { formatSize } from '../../pve/size.ts';
import { V3 } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderChange } from '../change.ts';
import type { PlanReporter, ProviderRule } from '../rule.ts';
import {
  describeDrive,
  hiddenDrivesOf,
  isDisplaced,
  isProtected,
  isSwappedForBlank,
  mayBeHidden,
} from './model/drive-loss.ts';
import { updateOf } from './model/update.ts';
import { ASK_FOR_FACTS } from './model/wording.ts';

function noteWhatMayHide(change: ProviderChange, report: PlanReporter): void {
  const stopsIgnoring = updateOf(change).drives.some(({ before }) => before?.kind === 'ignored');
  if (!stopsIgnoring && !mayBeHidden(change, 'ide3')) return;
  const which = stopsIgnoring || mayBeHidden(change, 'scsi0') ? 'a drive' : 'a drive on ide3';
  report.caveat(
    `The plan may leave out ${which} that the configuration does not declare, and any update deletes it. ${ASK_FOR_FACTS}`,
  );
}

export const hiddenDriveRemoved: ProviderRule = {
  id: 'telmate/hidden-drive-removed',
  summary: 'The plan does not show a drive that the configuration lacks, and the update deletes it.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V3,
  actions: ['update'],
  checkPlan(change, report) {
    if (!change.facts) return noteWhatMayHide(change, report);
    for (const { before, after } of hiddenDrivesOf(change)) {
      const drive = describeDrive(before);
      const help = 'Declare the drive in its slot, with the storage and size that it has.';
      if (isSwappedForBlank(before, after)) {
        const size = formatSize(before.bytes ?? 0);
        report.hazard({
          message: `The plan does not show ${drive}, of ${size}. Applying puts a smaller, blank disk in its place.`,
          help,
        });
        report.impact('loss');
      } else if (isDisplaced(before, after)) {
        report.hazard({
          message: `The plan does not show ${drive}, and the configuration does not declare it. Applying removes it.`,
          help,
        });
        if (!after && isProtected(change)) report.impact('fail');
        else report.impact(before.kind === 'host' ? 'change' : 'loss');
      } else if (!after) {
        report.real({
          message: `The plan does not show ${drive}. Applying removes it.`,
          help: 'To keep it, declare it in its slot.',
        });
        report.impact(isProtected(change) ? 'fail' : 'change');
      }
    }
  },
};
