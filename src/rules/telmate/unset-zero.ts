import type { Line } from '../../terraform/changed-line.ts';
import { isZero, type Json } from '../../util/json.ts';
import { attributesIn, respelledLines } from '../lines.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';

const isPlaceholder = (value: Json): boolean => isZero(value) || value === -1;

export const isUnsetOnBothSides = ({ before, after }: Line): boolean => isPlaceholder(before) && isPlaceholder(after);

export const unsetZero: ProviderRule = {
  id: 'telmate/unset-zero',
  summary: 'A value goes between unset and the 0, false or -1 that stands for unset.',
  ...TELMATE_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const lines = respelledLines(change).filter(isUnsetOnBothSides);
    report.noise({
      lines,
      message: `The provider stores a zero for a value that is not set, so both sides mean the same in ${attributesIn(lines)}.`,
      help: 'Nothing to do. Such lines appear only beside another change, which is the one to look at.',
    });
  },
};
