import { GUEST_TYPES } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { idleLines, updateOf } from './model/update.ts';
import { attributesIn } from './model/wording.ts';

export const neverSent: ProviderRule = {
  id: 'telmate/never-sent',
  summary: 'An attribute gets a new value, and no update sends it.',
  provider: 'telmate',
  types: GUEST_TYPES,
  checkPlan(change, report) {
    const { unsent } = updateOf(change);
    if (unsent.size === 0) return;
    const lines = idleLines(change).filter((line) => unsent.has(line));
    report.noise({
      lines,
      message: `No update of this release sends this change of ${attributesIn(lines)}, so it never reaches the guest that exists.`,
      help: 'Put the old value back, or make the change in Proxmox VE.',
    });
  },
};
