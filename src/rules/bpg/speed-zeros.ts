import { limitsOf, pairDisks } from '../../providers/bpg/update-disks.ts';
import { blockIn, blocksIn } from '../../util/json.ts';
import { respelledLines } from '../lines.ts';
import { either } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const MESSAGE =
  'Zero means no limit, so Proxmox VE stores nothing for this speed block and the provider never reads it back.';
const HELP = either(
  'Delete the block, or write it with dynamic only when a limit is above zero.',
  'Set ignoreChanges for the speed of each disk, as in "disks[0].speed".',
);

export const speedZeros: ProviderRule = {
  id: 'bpg/speed-zeros',
  summary: 'A speed block of zeros is planned again after every apply.',
  ...BPG_VMS,
  attributes: ['disk'],
  checkPlan(change, report) {
    const { kept } = pairDisks(change.prediction.edit);
    for (const { before, after } of kept) {
      if (before.index !== after.index || limitsOf(before.values) || limitsOf(after.values)) continue;
      const path = ['disk', after.index, 'speed'];
      report.noise({ lines: respelledLines(change, ...path), path, message: MESSAGE, help: HELP });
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
