import { firstAfter, has, lastBefore, TELMATE } from '../../providers/telmate/releases.ts';
import { claimForRefusal } from '../core/update-fails.ts';
import { attributesCausing } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { OLD_POWER_STATE } from './support/going-back.ts';

export const restartRefused: ProviderRule = {
  id: 'telmate/restart-refused',
  summary: 'An update needs a restart that the provider will not make, so the apply fails.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['update'],
  checkPlan(change, report) {
    const { refusal } = change.prediction.outcome;
    if (refusal?.reason !== 'restart-forbidden') return;
    if (!has(change.release, 'plansPendingChanges')) return report.hazard(claimForRefusal(change, refusal));
    const need = `The change of ${listOf(attributesCausing(change, refusal.keys))} needs a restart`;
    if (has(change.release, 'invertsAutomaticReboot')) {
      report.hazard({
        message: `${need}, and this release tests automatic_reboot the wrong way round. The apply fails and leaves the change pending.`,
        help: `Use ${lastBefore('invertsAutomaticReboot')} or ${firstAfter('invertsAutomaticReboot')}, or restart the VM by hand after the failure. ${OLD_POWER_STATE}`,
        fixedIn: firstAfter('invertsAutomaticReboot'),
      });
    } else {
      report.hazard({
        message: `${need}, and automatic_reboot is false. The apply fails.`,
        help: 'Allow the restart, stop the VM first, or set automatic_reboot_severity = "warning".',
      });
    }
  },
};
