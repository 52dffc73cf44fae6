import { fieldOf, idleLines, pathsOf } from '../lines.ts';
import { say } from '../phrase.ts';
import { applyIfHarmless } from '../recurrence.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';

export const providerSetting: ProviderRule = {
  id: 'bpg/provider-setting',
  summary: 'A setting that only the provider uses changes.',
  ...BPG_GUESTS,
  checkPlan(change, report) {
    const lines = idleLines(change).filter((line) => fieldOf(change, line)?.role === 'provider');
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `Only the provider uses ${pathsOf(change, lines)}. Proxmox VE is not told.`,
      ...applyIfHarmless(
        change,
        lines,
        say`{Apply} once to store it in state. A new release or an import adds such settings with their defaults.`,
      ),
    });
  },
};
