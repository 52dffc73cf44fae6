import { attributesIn, unsentLines } from '../lines.ts';
import { advise, oldValues } from '../old-values.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';
import { isRemoval } from './never-cleared.ts';

export const neverSent: ProviderRule = {
  id: 'telmate/never-sent',
  summary: 'An attribute gets a new value, and no update sends it.',
  ...TELMATE_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const lines = unsentLines(change).filter((line) => !isRemoval(change, line));
    report.noise({
      lines,
      message: `No update of this release sends this change of ${attributesIn(lines)}, so it never reaches the guest that exists.`,
      ...advise(oldValues(change, lines), (values) => `Write ${values}, or make the change in Proxmox VE.`),
    });
  },
};
