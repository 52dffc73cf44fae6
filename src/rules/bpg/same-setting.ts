import type { Line } from '../../terraform/changed-line.ts';
import { onlyDifference } from '../likeness.ts';
import { pathsOf, respelledLines } from '../lines.ts';
import { adviceForRespelled } from '../recurrence.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

function causeOf(lines: readonly Line[]): string {
  const [only, ...others] = new Set(lines.map(({ before, after }) => onlyDifference(before, after)));
  if (only && others.length === 0) return `: they differ only in ${only}`;
  return lines.every(({ before, after }) => !before || !after) ? ', which is its default' : '';
}

export const sameSetting: ProviderRule = {
  id: 'bpg/same-setting',
  summary: 'Both sides of a line give the guest the same setting.',
  ...BPG_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const lines = respelledLines(change);
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `Proxmox VE reads both sides of ${pathsOf(change, lines)} as the same setting${causeOf(lines)}.`,
      ...adviceForRespelled(change, lines),
    });
  },
};
