import type { Line } from '../../terraform/changed-line.ts';
import type { Change } from '../change.ts';
import { pathsOf } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { say } from '../phrase.ts';
import type { Advice, CoreRule } from '../rule.ts';
import { forcingLines, reportDestruction } from './destruction.ts';

/** The advice for noise may be to apply, which here would destroy the resource. */
function adviceFor(change: Change, lines: Line[]): Advice {
  return lines.every(({ before }) => before === null)
    ? {
        help: say`State holds no value for it: the setting is new, or an import did not read it. To keep the resource, add ${pathsOf(change, lines)} to {ignore_changes}.`,
      }
    : advise(
        oldValues(change, lines),
        (values) => say`To keep the resource, write ${values}, or add it to {ignore_changes}.`,
      );
}

export const cosmeticReplacement: CoreRule = {
  id: 'core/cosmetic-replacement',
  summary: 'A difference that changes nothing still forces a replacement.',
  actions: ['replace'],
  stage: 'summary',
  checkPlan(change, report) {
    const lines = forcingLines(change, 'cosmetic');
    const [first] = lines;
    if (!first) return;
    reportDestruction(change, report, {
      lines,
      message: say`The difference in ${pathsOf(change, lines)} is only cosmetic, yet it forces a replacement. ${change.claimOn(first)?.message}`,
      ...adviceFor(change, lines),
    });
  },
};
