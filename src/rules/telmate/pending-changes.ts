import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

export const pendingChanges: ProviderRule = {
  id: 'telmate/pending-changes',
  summary: 'Proxmox VE holds pending changes for a VM, and the update restarts it to apply them.',
  ...TELMATE_VMS,
  releases: TELMATE.plansPendingChanges,
  actions: ['update'],
  attributes: ['reboot_required'],
  checkPlan(change, report) {
    report.real({
      lines: change.linesAt('reboot_required').filter((line) => line.before === true),
      message: 'The VM has pending changes, which this plan does not show. They take effect with its next restart.',
      help: 'See them with qm pending. Restart the VM at a time of your choice, or revert them.',
    });
  },
};
