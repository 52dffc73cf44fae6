import { isModelledGuest } from '../../providers/resource-types.ts';
import { isEmptyOnBothSides, pathsOf } from '../lines.ts';
import type { CoreRule } from '../rule.ts';

export const emptyString: CoreRule = {
  id: 'core/empty-string',
  summary: "A guest's attribute goes between an empty string and no value.",
  checkPlan(change, report) {
    if (!isModelledGuest(change.type)) return;
    const lines = change.lines.filter((line) => isEmptyOnBothSides(change, line));
    report.noise({
      lines,
      message: `The provider reads an empty string and no value alike: ${pathsOf(change, lines)}.`,
      help: 'Nothing to do. Such a line appears only beside another change.',
    });
  },
};
