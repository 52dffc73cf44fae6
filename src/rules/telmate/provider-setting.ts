import { attributesIn, fieldOf, isEmptyOnBothSides } from '../lines.ts';
import { applyIfHarmless } from '../recurrence.ts';
import { TELMATE_GUESTS, type ProviderRule } from '../rule.ts';

export const providerSetting: ProviderRule = {
  id: 'telmate/provider-setting',
  summary: 'An attribute changes that steers only the provider.',
  ...TELMATE_GUESTS,
  checkPlan(change, report) {
    const lines = change.lines.filter(
      (line) => fieldOf(change, line)?.role === 'provider' && !isEmptyOnBothSides(change, line),
    );
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `The provider keeps ${attributesIn(lines)} to itself. After an upgrade, such lines are new defaults that state lacks.`,
      ...applyIfHarmless(
        change,
        lines,
        'Apply once, and the diff is gone. Like any update, that sends the whole guest to Proxmox VE.',
      ),
    });
  },
};
