import { pathsOf, respelledLines } from '../lines.ts';
import { helpForRespelled } from '../recurrence.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

export const sameSetting: ProviderRule = {
  id: 'bpg/same-setting',
  summary: 'Both sides of a line give the guest the same setting.',
  ...BPG_GUESTS,
  stage: 'unexplained',
  checkPlan(change, report) {
    const lines = respelledLines(change);
    report.noise({
      lines,
      message: `Proxmox VE reads both sides of ${pathsOf(change, lines)} as the same setting, such as its default.`,
      help: helpForRespelled(change, lines),
    });
  },
};
