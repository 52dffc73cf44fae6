import { limitsOf, pairDisks } from '../../providers/bpg/disk-update.ts';
import { blockIn, blocksIn } from '../../providers/bpg/values.ts';
import type { ProviderRule } from '../rule.ts';
import { isExact, VMS } from './support/claims.ts';
import { editOf } from './support/edit.ts';

const MESSAGE =
  'Zero means no limit, so Proxmox VE stores nothing for this speed block and the provider never reads it back.';
const HELP = 'Delete the block, or write it with dynamic only when a limit is above zero.';

export const speedZeros: ProviderRule = {
  id: 'bpg/speed-zeros',
  summary: 'A speed block of zeros is planned again after every apply.',
  provider: 'bpg',
  types: VMS,
  attributes: ['disk'],
  checkPlan(change, report) {
    const edit = editOf(change);
    for (const { before, after } of pairDisks(edit).kept) {
      const lines = change.linesAt('disk', after.index, 'speed');
      if (lines.length === 0 || before.index !== after.index || !lines.every(isExact)) continue;
      if (limitsOf(before.values) || limitsOf(after.values)) continue;
      report.noise({ lines, path: ['disk', after.index, 'speed'], message: MESSAGE, help: HELP });
    }
  },
  checkConfig(resource, report) {
    blocksIn(resource.values.disk).forEach((disk, index) => {
      const path = ['disk', index, 'speed', 0];
      if (!blockIn(disk.speed) || limitsOf(disk) || resource.isUnknown(...path) || resource.isIgnored(...path)) return;
      report.noise({ path, message: MESSAGE, help: HELP, fixes: [{ remove: path }] });
    });
  },
};
