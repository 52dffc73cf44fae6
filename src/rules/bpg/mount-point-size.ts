import { has } from '../../providers/bpg/releases.ts';
import { formatSize, parseSize } from '../../pve/size.ts';
import { blocksIn, stringIn } from '../../util/json.ts';
import { respelledLines } from '../lines.ts';
import { say, type Phrase } from '../phrase.ts';
import { BPG_CONTAINERS, type ProviderRule } from '../rule.ts';

const MESSAGE = 'Proxmox VE writes a size in its largest whole unit, and the provider compares the text.';

const helpFor = (bytes: number): Phrase => say`Write {size =} "${formatSize(bytes)}".`;

export const mountPointSize: ProviderRule = {
  id: 'bpg/mount-point-size',
  summary: "A mount point's size is spelled otherwise than Proxmox VE spells it.",
  ...BPG_CONTAINERS,
  attributes: ['mount_point'],
  checkPlan(change, report) {
    for (const line of respelledLines(change, 'mount_point')) {
      const bytes = line.path[2] === 'size' ? parseSize(stringIn(line.before) ?? '') : undefined;
      if (bytes !== undefined) report.noise({ lines: [line], message: MESSAGE, help: helpFor(bytes) });
    }
  },
  checkConfig(resource, report) {
    blocksIn(resource.values.mount_point).forEach(({ size }, index) => {
      const path = ['mount_point', index, 'size'];
      const bytes = typeof size === 'string' && /\D$/.test(size) ? parseSize(size.replace(/i?B$/i, '')) : undefined;
      if (!bytes || formatSize(bytes) === size || resource.isIgnored(...path)) return;
      const claim = { path, help: helpFor(bytes), fixes: [{ set: path, to: formatSize(bytes) }] };
      if (has(resource.release, 'replacesForMountPoint'))
        report.hazard({ ...claim, message: `${MESSAGE} Every apply replaces the container.` });
      else report.noise({ ...claim, message: `${MESSAGE} Every apply restarts the container.` });
    });
  },
};
