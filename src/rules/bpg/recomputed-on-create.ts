import { REPORTED } from '../../providers/bpg/values.ts';
import { fieldOf } from '../lines.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

export const recomputedOnCreate: ProviderRule = {
  id: 'bpg/recomputed-on-create',
  summary: 'The replacement of a guest gets new computed values.',
  ...BPG_GUESTS,
  actions: ['replace'],
  checkPlan(change, report) {
    const lines = change.lines.filter((line) => {
      const field = line.unknown ? fieldOf(change, line) : undefined;
      return field?.computed ?? (field?.role === 'read-only' && !REPORTED.includes(String(line.path[0])));
    });
    report.noise({
      lines,
      message:
        'Proxmox VE assigns these values when it creates the new guest. They are not the cause of the replacement.',
      help: 'Look at the line that forces the replacement.',
    });
  },
};
