import { keyLeftBehind } from '../../providers/bpg/unsent.ts';
import { groupBy } from '../../util/group.ts';
import type { ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { GUESTS } from './support/claims.ts';
import { editOf } from './support/edit.ts';

export const removalNotSent: ProviderRule = {
  id: 'bpg/removal-not-sent',
  summary: 'A setting leaves the configuration, and the provider never deletes it from the guest.',
  provider: 'bpg',
  types: GUESTS,
  attributes: [
    'cpu',
    'device_passthrough',
    'efi_disk',
    'features',
    'initialization',
    'memory',
    'mount_point',
    'rng',
    'vga',
  ],
  checkPlan(change, report) {
    const edit = editOf(change);
    const removals = change.lines.filter(
      (line) => !line.unknown && !line.after && keyLeftBehind(edit, line.path) !== undefined,
    );
    if (removals.length === 0) return;
    for (const lines of groupBy(removals, ({ path }) => path[0]).values()) {
      const set = lines
        .filter((line) => line.before || line.inexact)
        .map(({ path }) => keyLeftBehind(edit, path) || 'the cloud-init drive');
      if (set.length === 0) continue;
      const tool = edit.kind === 'vm' ? 'qm' : 'pct';
      report.noise({
        lines,
        message: `The provider sends no delete, so the guest keeps ${listOf([...new Set(set)])} and the next plan may show this again.`,
        help: `To keep it, write it in the configuration, as with any value from a template. To be rid of it, run: ${tool} set ${edit.vmid ?? 'VMID'} --delete KEY`,
      });
    }
  },
};
