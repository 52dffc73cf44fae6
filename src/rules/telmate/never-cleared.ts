import type { Line } from '../../terraform/changed-line.ts';
import { isZero } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { attributesIn, unsentLines } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';

/** Whether an unsent line takes away a value that the release does send when it is set. */
export function isRemoval(change: ProviderChange, line: Line): boolean {
  const { fields } = change.prediction.edit;
  return isZero(line.after) && !fields.partsOf(String(line.path[0])).every(({ sent }) => sent === 'never');
}

export const neverCleared: ProviderRule = {
  id: 'telmate/never-cleared',
  summary: 'A value or a device is missing from the configuration, and this release never removes it.',
  ...TELMATE_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const lines = unsentLines(change).filter((line) => isRemoval(change, line));
    report.noise({
      lines,
      message: `This release never clears ${attributesIn(lines)}, so the guest keeps what it has, from its template or an earlier apply.`,
      ...advise(
        oldValues(change, lines),
        (values) => `Write ${values}, or add what it sets to ignore_changes. To remove a value, do so in Proxmox VE.`,
      ),
    });
  },
};
