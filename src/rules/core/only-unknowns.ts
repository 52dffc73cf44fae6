import { isPredicted } from '../change.ts';
import { pathsOf } from '../lines.ts';
import { say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

export const onlyUnknowns: CoreRule = {
  id: 'core/only-unknowns',
  summary: 'An update shows no new value: all that changes is unknown until apply.',
  actions: ['update'],
  stage: 'summary',
  checkPlan(change, report) {
    const { lines } = change;
    if (isPredicted(change) || !lines.every((line) => line.unknown && !change.verdictOf(line))) return;
    report.real({
      lines,
      message: say`No value visibly changes: ${pathsOf(change, lines)} only become unknown until {apply}. Either an input is not known yet, or the provider computes them again for a difference that it does not show.`,
      help: say`Look for an argument that comes from another change in this {plan}. If there is none and the diff is back after an {apply}, report it to the provider.`,
    });
  },
};
