import { CONTAINER_TYPE } from '../../providers/telmate/device-fields.ts';
import { has } from '../../providers/telmate/releases.ts';
import { textAt } from '../../pve/config.ts';
import type { ProviderChange } from '../change.ts';
import { attributesCausing } from '../lines.ts';
import { TELMATE_GUESTS, type PlanReporter, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';

function adviceFor(change: ProviderChange): string {
  if (has(change.release, 'invertsAutomaticReboot'))
    return 'Apply when the VM can be down. This release restarts it even with automatic_reboot = false.';
  return 'Apply when the VM can be down, or set automatic_reboot = false and restart it yourself.';
}

function checkContainer(change: ProviderChange, report: PlanReporter): void {
  const lines = change.prediction.outcome.restart ? change.linesAt('start') : [];
  report.real({ lines, message: 'Applying stops the container.', help: 'To keep it running, set start = true.' });
}

export const restart: ProviderRule = {
  id: 'telmate/restart',
  summary: 'An in-place update restarts or stops a guest, which the plan does not say.',
  ...TELMATE_GUESTS,
  actions: ['update'],
  stage: 'summary',
  checkPlan(change, report) {
    if (change.type === CONTAINER_TYPE) return checkContainer(change, report);
    if (has(change.release, 'numbersDisksByPosition') && change.facts?.running !== true)
      report.caveat('If the VM is stopped, this release starts it with any update.');
    const { restart, withheld, config } = change.prediction.outcome;
    const causes = attributesCausing(change, restart ?? withheld ?? []);
    if (withheld) {
      report.caveat(
        `The change of ${listOf(causes)} calls for a restart. The provider only warns, and leaves that to you.`,
      );
    } else if (restart && textAt(config, 'status') === 'stopped') {
      report.real({
        message: 'Applying shuts the VM down.',
        help: 'To keep it running, set its power state to "running".',
      });
    } else if (restart) {
      // A restart is an impact. It does not make a false diff real.
      const isFalse = change.lines.every((line) => change.verdictOf(line) === 'noise');
      const message = isFalse
        ? `Applying restarts the VM: the provider does that for any diff in ${listOf(causes)}, even a false one.`
        : `Applying restarts the VM because of ${listOf(causes)}.`;
      report[isFalse ? 'noise' : 'real']({
        message,
        help: isFalse ? 'Remove the false diff before you apply.' : adviceFor(change),
      });
    } else if (change.resource.hidden && !change.facts && has(change.release, 'hasDiskTree')) {
      report.caveat(
        'This release sends the unchanged settings again, and some of them can restart the VM. Plan text hides them: lint the plan as JSON.',
      );
    }
  },
};
