import { has, TELMATE } from '../../providers/telmate/releases.ts';
import type { Difference } from '../../pve/diff.ts';
import type { Drive } from '../../pve/guest.ts';
import type { ProviderChange } from '../change.ts';
import { advise, oldBlock } from '../old-values.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { describeDrive, isDisplaced } from './support/drives.ts';

const FATES: Partial<Record<Drive['kind'], string>> = {
  cloudinit: 'deletes it, and the guest boots without its cloud-init data',
  host: 'takes it off the VM',
};

function lostDrives(change: ProviderChange): Difference<Drive>[] {
  const { drives } = change.prediction;
  const isMoved = drives.some(({ after }) => after?.kind === 'cloudinit');
  return drives.filter(({ before, after, fields }) => {
    if (!before || (before.kind === 'cloudinit' && isMoved)) return false;
    return isDisplaced(before, after) || (before.kind === 'host' && fields.includes('volume'));
  });
}

export const driveRemoved: ProviderRule = {
  id: 'telmate/drive-removed',
  summary: 'An in-place update takes a disk or a cloud-init drive off a VM.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  attributes: ['disk', 'disks', 'cloudinit_cdrom_storage', 'efidisk'],
  checkPlan(change, report) {
    for (const device of lostDrives(change)) {
      const lines = change.prediction.linesOf(device);
      // The VM goes as a whole, and the drive is not left behind.
      if (lines.some((line) => line.forcesReplacement)) continue;
      const before = device.before as Drive;
      const fate = FATES[before.kind] ?? 'detaches it, and it stays behind as an unused disk';
      report.hazard({
        lines,
        message: `The configuration does not declare ${describeDrive(before)}. Applying ${fate}.`,
        ...advise(
          oldBlock(change, before.path),
          (values) =>
            `To keep the drive, write ${values}. To delete it, back it up and pass --allow with this address.`,
        ),
        isUndeclared: !device.after && !has(change.release, 'ignoresDiskBlocks'),
      });
    }
  },
};
