import { isNeverUpdated } from '../../providers/telmate/sending.ts';
import { GUEST_TYPES, isZero } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { idleLines, updateOf } from './model/update.ts';
import { attributesIn } from './model/wording.ts';

export const neverCleared: ProviderRule = {
  id: 'telmate/never-cleared',
  summary: 'A value or a device is missing from the configuration, and this release never removes it.',
  provider: 'telmate',
  types: GUEST_TYPES,
  checkPlan(change, report) {
    const { unsent } = updateOf(change);
    if (unsent.size === 0) return;
    const lines = idleLines(change).filter(
      (line) =>
        unsent.has(line) && isZero(line.after) && !isNeverUpdated(change.type, change.release, String(line.path[0])),
    );
    report.noise({
      lines,
      message: `This release never clears ${attributesIn(lines)}, so the guest keeps what it has, from its template or an earlier apply.`,
      help: 'Copy the values into the configuration, or add them to ignore_changes. To remove one, do so in Proxmox VE.',
    });
  },
};
