import { hasMark, marksAt } from '../../terraform/marks.ts';
import { GUEST_TYPES, isZero } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { isFilledIn, isReadOnly } from './model/computed.ts';
import { attributesIn } from './model/wording.ts';

export const computedUnknown: ProviderRule = {
  id: 'telmate/computed-unknown',
  summary: 'A value that only the provider sets goes unknown.',
  provider: 'telmate',
  types: GUEST_TYPES,
  checkPlan(change, report) {
    const { type, release, action, config } = change;
    const lines = change.lines.filter((line) => {
      if (line.forcesReplacement || change.verdictOf(line)) return false;
      // A computed block is planned as absent, not as unknown.
      if (!line.unknown) return action === 'replace' && line.path[0] === 'smbios' && isZero(change.after.smbios);
      if (action === 'update')
        return isReadOnly(line.path) && !(line.path[0] === 'reboot_required' && line.before === true);
      return isFilledIn(type, release, line.path) && !(config && hasMark(marksAt(config.unknown, line.path)));
    });
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `The provider works out ${attributesIn(lines)} again after the change.`,
      help:
        action === 'update' && lines.length === change.lines.length
          ? 'With nothing else in the diff, the usual cause is vm_state = "started". Use "running".'
          : 'Nothing to do here. Resources that use these values may change too.',
    });
  },
};
