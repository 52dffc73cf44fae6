import { storageOf } from '../../pve/volumes.ts';
import { blocksIn, stringIn } from '../../util/json.ts';
import { oldValues } from '../old-values.ts';
import { BPG_CONTAINERS, type ProviderRule } from '../rule.ts';

export const mountPointReplaced: ProviderRule = {
  id: 'bpg/mount-point-replaced',
  summary: 'A mount point gets another volume in place of the one with its data.',
  ...BPG_CONTAINERS,
  actions: ['update'],
  attributes: ['mount_point'],
  checkPlan(change, report) {
    const volumes = blocksIn(change.after.mount_point).map(({ volume }) => volume);
    for (const line of change.linesAt('mount_point')) {
      const [, index, name] = line.path;
      // The provider never deletes a mount point, and a folder of the node is no volume.
      if (name !== 'volume' || Number(index) >= volumes.length || !storageOf(stringIn(line.before) ?? '')) continue;
      if (volumes.includes(line.before)) continue;
      report.hazard({
        lines: [line],
        message: `${change.show('before', line.path)} is detached, not moved. The container starts with another volume in its place.`,
        help: `To keep it, write ${oldValues(change, [line]).words}. To move it, run pct move-volume first, then write its new name here.`,
      });
    }
  },
};
