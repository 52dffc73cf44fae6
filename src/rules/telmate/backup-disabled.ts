import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import type { Drive } from '../../pve/guest.ts';
import { linesIfAny } from '../lines.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';
import { describeDrive } from './support/drives.ts';

export const backupDisabled: ProviderRule = {
  id: 'telmate/backup-disabled',
  summary: 'A disk or a mount point is dropped from backups.',
  ...TELMATE_GUESTS,
  attributes: ['disk', 'disks', 'mountpoint'],
  checkPlan(change, report) {
    const isVm = change.type === VM_TYPE;
    const isBackedUp = ({ options }: Drive): boolean => (isVm ? options.backup !== '0' : options.backup === '1');
    for (const drive of change.prediction.drives) {
      const { before, after, fields } = drive;
      if (!before || !after || !fields.includes('backup') || fields.includes('kind')) continue;
      if (!isBackedUp(before) || isBackedUp(after)) continue;
      const lines = change.prediction.linesOf(drive, ['backup']);
      report.hazard({
        lines: linesIfAny(lines),
        path: lines.length > 0 ? undefined : after.path,
        message: `Backups will leave out ${isVm ? describeDrive(before) : 'this mount point'}.`,
        help: isVm
          ? `Set backup = true. Up to ${TELMATE.storesBackupAsNumber.upTo}, backup = 0 was never sent, so such a disk has always been backed up.`
          : `From ${TELMATE.dropsMountBackup.from} the provider cannot send backup = true. Turn it on again in Proxmox VE after the apply.`,
      });
    }
  },
};
