import { isIn, RC08 } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { powerEffectOf } from './model/power.ts';

export const restartRefused: ProviderRule = {
  id: 'telmate/restart-refused',
  summary: 'An update needs a restart that the provider will not make, so the apply fails.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: { from: '3.0.2-rc05' },
  actions: ['update'],
  checkPlan(change, report) {
    const { outcome, causes } = powerEffectOf(change);
    if (outcome !== 'refused') return;
    const need = `The change of ${listOf(causes)} needs a restart`;
    if (isIn(change.release, RC08)) {
      report.hazard({
        message: `${need}, and this release tests automatic_reboot the wrong way round. The apply fails and leaves the change pending.`,
        help: 'Use 3.0.2-rc07 or 3.0.2-rc09, or restart the VM by hand after the failure.',
      });
    } else {
      report.hazard({
        message: `${need}, and automatic_reboot is false. The apply fails.`,
        help: 'Allow the restart, stop the VM first, or set automatic_reboot_severity = "warning".',
      });
    }
    report.impact('fail');
  },
};
