import { BPG } from '../../providers/bpg/releases.ts';
import { fateOfDisk, pairDisks } from '../../providers/bpg/update-disks.ts';
import { blocksIn } from '../../util/json.ts';
import { claimForRefusal } from '../core/update-fails.ts';
import { advise, oldBlock } from '../old-values.ts';
import { say, version } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';
import { nameOfDisk } from './support/claims.ts';

export const diskRemoved: ProviderRule = {
  id: 'bpg/disk-removed',
  summary: 'A disk block is deleted, or its interface changes.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const { added, removed } = pairDisks(edit);
    for (const disk of removed) {
      const fate = fateOfDisk(edit, disk.slot);
      const heir = added.find(({ takesVolumeOf }) => takesVolumeOf === disk);
      const claim = { lines: change.linesAt('disk', disk.index), path: ['disk', disk.index] };
      const name = nameOfDisk(disk.slot);
      if (fate === 'refused' || fate === 'refused-as-boot-disk') {
        const reason = fate === 'refused' ? 'disk-removed' : 'boot-disk-removed';
        report.hazard({
          ...claimForRefusal(change, { reason, keys: [name] }),
          ...claim,
          hcl: oldBlock(change, claim.path).hcl,
        });
      } else if (fate === 'left') {
        const verdict = disk.index < blocksIn(change.after.disk).length ? 'real' : 'noise';
        report[verdict]({
          ...claim,
          message: say`${name} leaves state but stays attached: this release never sends the delete. From ${version(BPG.detachesDisks.from)} the next edit of any disk detaches it.`,
          ...advise(
            oldBlock(change, claim.path),
            (values) => `Detach the disk in Proxmox VE, or write ${values}, in its old place among the disks.`,
          ),
          fixedIn: BPG.detachesDisks.from,
        });
      } else if (heir && heir.values.datastore_id === disk.values.datastore_id) {
        report.real({
          ...claim,
          message: `The volume on ${disk.slot} moves to ${heir.slot} with its data. No new disk is made, and the guest sees another device name.`,
          help: 'Check that the guest does not mount it by device name. For a new, empty disk, add a block at the end instead.',
        });
      } else {
        report.hazard({
          ...claim,
          message: say`${name} is detached from the VM, although the {plan} says that nothing is destroyed.`,
          ...advise(
            oldBlock(change, claim.path),
            (values) =>
              `To keep it, write ${values}, in its old place among the disks. If you mean it, pass --allow: a volume that the VM owns stays as an unused disk.`,
          ),
          isUndeclared: !heir,
        });
      }
    }
  },
};
