import type { Drive } from '../../pve/guest.ts';
import { formatSize } from '../../pve/size.ts';
import { isIn, V3 } from '../../providers/telmate/behaviour.ts';
import { GUEST_TYPES, VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { linesOfDevice } from './model/devices.ts';
import { describeDrive } from './model/drive-loss.ts';
import { updateOf } from './model/update.ts';

export const diskShrunk: ProviderRule = {
  id: 'telmate/disk-shrunk',
  summary: "A size is below the disk's own: 3.x swaps in a blank disk, and the rest cannot apply it.",
  provider: 'telmate',
  types: GUEST_TYPES,
  attributes: ['disk', 'disks', 'mountpoint', 'rootfs'],
  checkPlan(change, report) {
    const swaps = change.type === VM_TYPE && isIn(change.release, V3);
    for (const disk of updateOf(change).shrinking) {
      const before = disk.before as Drive;
      const size = formatSize(before.bytes ?? 0);
      const outcome = swaps
        ? 'Applying detaches it and puts a blank disk in its place.'
        : 'Proxmox VE cannot shrink it. The provider drops the error, and the diff returns.';
      report.hazard({
        lines: linesOfDevice(change, disk, ['size']),
        message: `The planned size is below the ${size} of ${describeDrive(before)}. ${outcome}`,
        help: `Set size to ${size} or more. A disk that was grown in Proxmox VE needs its new size in the configuration.`,
      });
      if (swaps) report.impact('loss');
    }
  },
};
