import { isModelledGuest } from '../../providers/resource-types.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { isJsonObject } from '../../util/json.ts';
import type { Change, Line } from '../change.ts';
import type { CoreRule } from '../rule.ts';
import { pathsOf } from './destruction.ts';

function isEmptyOnBothSides(change: Change, { path, before, after, unknown }: Line): boolean {
  if (unknown || !((before === '' && after === null) || (before === null && after === ''))) return false;
  // A block that comes or goes is a change, however empty its values.
  const block = path.slice(0, -1);
  return isJsonObject(valueAt(change.before, block)) && isJsonObject(valueAt(change.after, block));
}

export const emptyString: CoreRule = {
  id: 'core/empty-string',
  summary: "A guest's attribute goes between an empty string and no value.",
  checkPlan(change, report) {
    if (!isModelledGuest(change.type)) return;
    const lines = change.lines.filter((line) => isEmptyOnBothSides(change, line));
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `The provider reads an empty string and no value alike: ${pathsOf(change, lines)}.`,
      help: 'Nothing to do. Such a line appears only beside another change.',
    });
  },
};
