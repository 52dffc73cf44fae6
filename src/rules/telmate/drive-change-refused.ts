import { claimForRefusal } from '../core/update-fails.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';

export const driveChangeRefused: ProviderRule = {
  id: 'telmate/drive-change-refused',
  summary: 'Proxmox VE refuses a change of a drive, so the apply fails.',
  ...TELMATE_GUESTS,
  actions: ['update'],
  attributes: ['disk', 'disks', 'cloudinit_cdrom_storage', 'efidisk', 'mountpoint', 'rootfs'],
  checkPlan(change, report) {
    const { refusal } = change.prediction.outcome;
    if (refusal?.reason === 'protected' || refusal?.reason === 'media-type')
      report.hazard(claimForRefusal(change, refusal));
  },
};
