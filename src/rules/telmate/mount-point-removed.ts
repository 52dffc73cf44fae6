import { advise, oldBlock } from '../old-values.ts';
import { TELMATE_CONTAINERS, type ProviderRule } from '../rule.ts';

const FOLDER = 'The container loses its view of a folder of the node. The files stay there.';
const DETACHED =
  'Applying detaches the volume of this mount point. A running container keeps it until its next restart.';
const REFUSED =
  'The container is protected, so Proxmox VE refuses to detach this volume. State forgets it all the same.';

export const mountPointRemoved: ProviderRule = {
  id: 'telmate/mount-point-removed',
  summary: 'An in-place update takes a volume off a container.',
  ...TELMATE_CONTAINERS,
  attributes: ['mountpoint'],
  checkPlan(change, report) {
    const { drives } = change.prediction;
    const attached = new Set(drives.map(({ after }) => after?.volume));
    for (const mount of drives) {
      const { before, after, fields } = mount;
      if (!before || before.slot === 'rootfs' || (after && !fields.includes('volume'))) continue;
      // A volume that only moves to another slot is not lost.
      if (before.volume !== undefined && attached.has(before.volume)) continue;
      const isFolder = before.kind === 'host';
      report[isFolder ? 'real' : 'hazard']({
        lines: change.prediction.linesOf(
          after && after.path?.[1] !== before.path?.[1] ? { ...mount, after: undefined } : mount,
        ),
        message: isFolder ? FOLDER : change.before.protection === true ? REFUSED : DETACHED,
        ...advise(
          oldBlock(change, before.path),
          (values) => `To keep it, write ${values}, in its old place among the mountpoint blocks.`,
        ),
        isUndeclared: !after,
      });
    }
  },
};
