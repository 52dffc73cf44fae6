import type { Line } from '../../terraform/changed-line.ts';
import { formatPath, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import { remembered } from '../../util/memo.ts';
import { isPredicted } from '../change.ts';
import { onlyDifference } from '../likeness.ts';
import { pathsOf } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

const DOUBT = 'Only the provider can tell whether that matters, so it counts as a real change.';

/** Outermost first. A list that is reordered has a line for each element that moves. */
const listsAround = ({ path }: Line): AttributePath[] =>
  path.flatMap((step, at) => (typeof step === 'number' ? [path.slice(0, at)] : []));

export const similarValues: CoreRule = {
  id: 'core/similar-values',
  summary: 'Two values differ only in letter case, whitespace or order.',
  stage: 'unexplained',
  checkPlan(change, report) {
    // A guest's model knows whether such a difference matters.
    if (isPredicted(change)) return;
    const { before, after } = change;
    const open = change.lines.filter(
      (line) => !line.unknown && !line.inexact && !line.sensitive && !change.verdictOf(line),
    );
    const reordered = new Map<string, AttributePath | undefined>();
    const isReordered = (path: AttributePath): AttributePath | undefined =>
      remembered(reordered, formatPath(path), () =>
        onlyDifference(valueAt(before, path), valueAt(after, path)) ? path : undefined,
      );
    for (const [list, lines] of groupBy(open, (line) => listsAround(line).map(isReordered).find(Boolean))) {
      if (list) {
        report.real({
          lines,
          path: list,
          message: `${(change.resource.spellPath ?? formatPath)(list)} has the same elements in another order. ${DOUBT}`,
          help: say`If the diff is back after an {apply}, write them in the order that state has.`,
        });
        continue;
      }
      for (const [likeness, alike] of groupBy(lines, (line) => onlyDifference(line.before, line.after))) {
        if (!likeness) continue;
        report.real({
          lines: alike,
          message: `The two sides of ${pathsOf(change, alike)} differ only in ${likeness}. ${DOUBT}`,
          ...advise(oldValues(change, alike), (values) => `If you did not mean to change it, write ${values}.`),
        });
      }
    }
  },
};
