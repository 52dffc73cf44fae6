import { growthOf, isMoved, isOwned, pairDisks } from '../../providers/bpg/update-disks.ts';
import { say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { diskLines, nameOfDisk } from './support/claims.ts';

export const diskNotOwned: ProviderRule = {
  id: 'bpg/disk-not-owned',
  summary: 'The provider refuses to resize or move a volume that is not named after the VM.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    for (const disk of pairDisks(edit).kept) {
      const name = isMoved(disk) ? 'datastore_id' : growthOf(disk) > 0 ? 'size' : undefined;
      if (!name || isOwned(edit, disk.before)) continue;
      report.hazard({
        lines: diskLines(change, disk, name),
        message: say`${nameOfDisk(disk.after.slot)} is ${change.show('before', ['disk', disk.before.index, 'path_in_datastore'])}, which the provider does not count as this VM's own. It refuses to ${name === 'size' ? 'resize' : 'move'} it, and the {apply} fails.`,
        help: 'Make the change in Proxmox VE, then write the same value here.',
      });
    }
  },
};
