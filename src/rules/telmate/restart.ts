import { isIn, RC08, V2 } from '../../providers/telmate/behaviour.ts';
import { CONTAINER_TYPE, GUEST_TYPES } from '../../providers/telmate/values.ts';
import type { ProviderChange } from '../change.ts';
import type { PlanReporter, ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { powerEffectOf } from './model/power.ts';

function adviceFor(change: ProviderChange): string {
  if (isIn(change.release, RC08))
    return 'Apply when the VM can be down. This release restarts it even with automatic_reboot = false.';
  return 'Apply when the VM can be down, or set automatic_reboot = false and restart it yourself.';
}

function checkContainer(change: ProviderChange, report: PlanReporter): void {
  const lines = change.linesAt('start').filter((line) => line.before === true && !line.after && !line.unknown);
  if (lines.length === 0) return;
  report.real({ lines, message: 'Applying stops the container.', help: 'To keep it running, set start = true.' });
  report.impact('restart');
}

export const restart: ProviderRule = {
  id: 'telmate/restart',
  summary: 'An in-place update restarts or stops a guest, which the plan does not say.',
  provider: 'telmate',
  types: GUEST_TYPES,
  actions: ['update'],
  runsLast: true,
  checkPlan(change, report) {
    if (change.type === CONTAINER_TYPE) return checkContainer(change, report);
    if (isIn(change.release, V2) && change.facts?.running !== true) {
      if (change.facts?.running === false) report.impact('change');
      report.caveat('If the VM is stopped, this release starts it with any update.');
    }
    const { outcome, causes } = powerEffectOf(change);
    if (outcome === 'withheld') {
      report.caveat(
        `The change of ${listOf(causes)} calls for a restart. The provider only warns, and leaves that to you.`,
      );
    } else if (outcome === 'stop') {
      report.real({
        message: 'Applying shuts the VM down.',
        help: 'To keep it running, set its power state to "running".',
      });
      report.impact('restart');
    } else if (outcome === 'restart') {
      // A restart is an impact. It does not make a false diff real.
      const isFalse = change.lines.every((line) => change.verdictOf(line) === 'noise');
      const message = `Applying restarts the VM because of ${listOf(causes)}${isFalse ? ', although no line changes it' : ''}.`;
      report[isFalse ? 'noise' : 'real']({ message, help: adviceFor(change) });
      report.impact('restart');
    }
  },
};
