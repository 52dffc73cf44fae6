import { isPredicted } from '../change.ts';
import { linesIfAny } from '../lines.ts';
import { advise, blockForDrive } from '../old-values.ts';
import { say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

export const volumeLost: CoreRule = {
  id: 'core/volume-lost',
  summary: 'An update takes a volume off a guest, in a way that has no rule of its own.',
  actions: ['update'],
  stage: 'summary',
  checkPlan(change, report) {
    if (!isPredicted(change) || change.hasHazard) return;
    const { prediction } = change;
    for (const { slot, kind } of prediction.outcome.lost) {
      const lines = prediction.differences.flatMap((each) => (each.key === slot ? prediction.linesOf(each) : []));
      report.hazard({
        lines: linesIfAny(lines),
        message: `The ${kind === 'cloudinit' ? `cloud-init drive on ${slot} is deleted` : `volume on ${slot} is detached`}, although nothing is said to be destroyed.`,
        ...advise(
          blockForDrive(change, slot),
          (values) =>
            say`To keep the drive, write ${values}, in place of any other for ${slot}. If you mean it, back it up and pass --allow with {this address}.`,
        ),
      });
    }
  },
};
