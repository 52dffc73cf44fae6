import { blocksIn } from '../../util/json.ts';
import { advise, oldBlock } from '../old-values.ts';
import { BPG_CONTAINERS, type ProviderRule } from '../rule.ts';

const KEEP_ORDER =
  'Keep the blocks in their order and add new ones at the end. To remove one, do it in Proxmox VE and renumber the rest there.';

export const mountPointsShift: ProviderRule = {
  id: 'bpg/mount-points-shift',
  summary: "Deleting or inserting a mount point hands one volume another's path.",
  ...BPG_CONTAINERS,
  actions: ['update'],
  attributes: ['mount_point'],
  checkPlan(change, report) {
    const [old, next] = [blocksIn(change.before.mount_point), blocksIn(change.after.mount_point)];
    next.forEach(({ path, volume }, index) => {
      const owner = old.findIndex((mount) => mount.path === path);
      const keepsVolume = old[index] !== undefined && volume === old[index].volume;
      if (!path || owner < 0 || owner === index || !keepsVolume) return;
      const isDeleted = !next.some((mount) => mount.path === old[index]?.path);
      report.hazard({
        lines: change.linesAt('mount_point', index),
        message: `Mount points go by position, and each position keeps its volume. ${change.show('after', ['mount_point', index, 'path'])} gets the data that was at ${change.show('before', ['mount_point', index, 'path'])}.`,
        ...advise(oldBlock(change, isDeleted ? ['mount_point', index] : undefined), (values) =>
          isDeleted ? `Write ${values}, in its old place. ${KEEP_ORDER}` : KEEP_ORDER,
        ),
      });
    });
  },
};
