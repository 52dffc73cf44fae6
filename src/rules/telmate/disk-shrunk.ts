import { isDriveDifference } from '../../providers/prediction.ts';
import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { has } from '../../providers/telmate/releases.ts';
import { formatSize } from '../../pve/size.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';
import { describeDrive, isSwappedForBlank } from './support/drives.ts';

export const diskShrunk: ProviderRule = {
  id: 'telmate/disk-shrunk',
  summary: "A size is below the disk's own: 3.x swaps in a blank disk, and the rest cannot apply it.",
  ...TELMATE_GUESTS,
  attributes: ['disk', 'disks', 'mountpoint', 'rootfs'],
  checkPlan(change, report) {
    const swaps = change.type === VM_TYPE && has(change.release, 'hasDiskTree');
    for (const disk of change.prediction.asked.filter(isDriveDifference)) {
      const { before, after } = disk;
      if (!before || !isSwappedForBlank(before, after)) continue;
      const size = formatSize(before.bytes ?? 0);
      const outcome = swaps
        ? 'Applying detaches it and puts a blank disk in its place.'
        : 'Proxmox VE cannot shrink it. The provider drops the error, and the diff returns.';
      report.hazard({
        lines: change.prediction.linesOf(disk, ['size']),
        message: `The planned size is below the ${size} of ${describeDrive(before)}. ${outcome}`,
        help: `Write size = "${size}" or more. A disk that was grown in Proxmox VE needs its new size in the configuration.`,
        isUndeclared: true,
      });
    }
  },
};
