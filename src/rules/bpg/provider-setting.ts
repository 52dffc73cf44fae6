import { isProviderSetting } from '../../providers/bpg/read.ts';
import { blockIn } from '../../providers/bpg/values.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { Change } from '../change.ts';
import { pathsOf } from '../core/destruction.ts';
import type { ProviderRule } from '../rule.ts';
import { GUESTS } from './support/claims.ts';

/** An `agent` block that comes or goes is judged as a whole. */
function isInKeptBlock({ before, after }: Change, [name]: AttributePath): boolean {
  return name !== 'agent' || (blockIn(before.agent) !== undefined && blockIn(after.agent) !== undefined);
}

export const providerSetting: ProviderRule = {
  id: 'bpg/provider-setting',
  summary: 'A setting that only the provider uses changes.',
  provider: 'bpg',
  types: GUESTS,
  checkPlan(change, report) {
    const lines = change.lines.filter(({ path }) => isProviderSetting(path) && isInKeptBlock(change, path));
    if (lines.length === 0) return;
    report.noise({
      lines,
      message: `Only the provider uses ${pathsOf(change, lines)}. Proxmox VE is not told.`,
      help: 'Apply once to store it in state. A new release or an import adds such settings with their defaults.',
    });
  },
};
