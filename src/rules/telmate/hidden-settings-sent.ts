import { isFrom } from '../../providers/releases.ts';
import { V3 } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderChange } from '../change.ts';
import type { PlanReporter, ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { hiddenSettingsOf } from './model/hidden-settings.ts';
import { requestOf } from './model/request.ts';
import { ASK_FOR_FACTS } from './model/wording.ts';

function noteWhatMayHide(change: ProviderChange, report: PlanReporter): void {
  const request = requestOf(change);
  const isFirstUpdate = change.linesAt('ciupgrade').some((line) => line.before === null);
  if (isFirstUpdate && !request.sets('balloon')) {
    report.caveat(
      `The first update after an upgrade sends balloon=0, which restarts a VM that has no such key. ${ASK_FOR_FACTS}`,
    );
  }
  if (
    isFrom(change.release, '3.0.1-rc2') &&
    change.linesAt('qemu_os').length === 0 &&
    request.text('qemu_os') === 'other'
  ) {
    report.caveat(`The update sends ostype=other, which restarts a VM that has no such key. ${ASK_FOR_FACTS}`);
  }
}

export const hiddenSettingsSent: ProviderRule = {
  id: 'telmate/hidden-settings-sent',
  summary: 'An update sends settings that the plan does not show.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V3,
  actions: ['update'],
  checkPlan(change, report) {
    if (!change.facts) noteWhatMayHide(change, report);
    const hidden = hiddenSettingsOf(change);
    if (hidden.length === 0) return;
    const effects = hidden.flatMap(({ effect }) => effect ?? []);
    const sent = `The provider sends the whole VM, so this update also rewrites ${listOf(hidden.map(({ key }) => key))}.`;
    if (effects.length === 0)
      report.noise({
        message: `${sent} The guest stays the same.`,
        help: 'This happens once. Choose the time for it.',
      });
    else
      report.real({
        message: `${sent} That ${listOf(effects)}.`,
        help: 'To keep the VM as it is, set balloon to its memory, and ciupgrade = true on PVE 8.',
      });
    report.impact('change');
  },
};
