import { formatSize, parseSize } from '../../proxmox/pve/size.ts';
import { stringIn } from '../../util/json.ts';
import type { ProviderRule } from '../rule.ts';
import { CONTAINERS } from './support/claims.ts';

const MESSAGE = 'Proxmox VE writes a size in its largest whole unit, and the provider compares the text.';

export const mountPointSize: ProviderRule = {
  id: 'bpg/mount-point-size',
  summary: "A mount point's size is spelled otherwise than Proxmox VE spells it.",
  provider: 'bpg',
  types: CONTAINERS,
  attributes: ['mount_point'],
  checkPlan(change, report) {
    for (const line of change.linesAt('mount_point')) {
      const [before, after] = [line.before, line.after].map((size) => parseSize(stringIn(size) ?? ''));
      if (line.path[2] !== 'size' || before === undefined || before !== after) continue;
      report.noise({ lines: [line], message: MESSAGE, help: `Write size = "${formatSize(before)}".` });
    }
  },
};
