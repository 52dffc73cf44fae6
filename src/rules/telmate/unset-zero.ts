import { partOf } from '../../providers/telmate/guest.ts';
import { GUEST_TYPES, isZero } from '../../providers/telmate/values.ts';
import type { Json } from '../../util/json.ts';
import type { ProviderRule } from '../rule.ts';
import { FLAT_ATTRIBUTES } from './model/devices.ts';
import { updateOf } from './model/update.ts';
import { attributesIn } from './model/wording.ts';

const isPlaceholder = (value: Json): boolean => isZero(value) || value === -1;

export const unsetZero: ProviderRule = {
  id: 'telmate/unset-zero',
  summary: 'A value goes between unset and the 0, false or -1 that stands for unset.',
  provider: 'telmate',
  types: GUEST_TYPES,
  checkPlan(change, report) {
    const { idle } = updateOf(change);
    const lines = change.lines.filter((line) => {
      if (line.unknown || line.inexact || change.verdictOf(line)) return false;
      if (idle.has(line)) return isPlaceholder(line.before) && isPlaceholder(line.after);
      // The guest model has no word for these, but the provider cannot tell their two sides apart.
      const [name] = line.path;
      const isOutsideModel = !partOf(change.type, String(name)) || FLAT_ATTRIBUTES.includes(String(name));
      return line.path.length === 1 && isOutsideModel && isZero(line.before) && isZero(line.after);
    });
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `The provider stores a zero for a value that is not set, so both sides mean the same in ${attributesIn(lines)}.`,
      help: 'Nothing to do. Such lines appear only beside another change, which is the one to look at.',
    });
  },
};
