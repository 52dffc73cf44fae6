import type { Line } from '../../terraform/changed-line.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import { isZero } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { attributesIn, fieldOf, isEmptyOnBothSides } from '../lines.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';

const isDroppedSmbios = ({ action, after }: ProviderChange, { path }: Line): boolean =>
  action === 'replace' && path[0] === 'smbios' && isZero(after.smbios);

export const computedUnknown: ProviderRule = {
  id: 'telmate/computed-unknown',
  summary: 'A value that only the provider sets goes unknown.',
  ...TELMATE_GUESTS,
  checkPlan(change, report) {
    const { action, config } = change;
    const lines = change.lines.filter((line) => {
      if (line.forcesReplacement || isEmptyOnBothSides(change, line)) return false;
      // A computed block is planned as absent, not as unknown.
      if (!line.unknown) return isDroppedSmbios(change, line);
      const { role, computed } = fieldOf(change, line) ?? {};
      if (action === 'update')
        return role === 'read-only' && !(line.path[0] === 'reboot_required' && line.before === true);
      return role === 'read-only' || (computed && !(config && hasMark(marksAt(config.unknown, line.path))));
    });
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
