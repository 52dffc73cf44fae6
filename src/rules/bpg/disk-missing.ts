import { isBlankDisk } from '../../providers/bpg/read-drives.ts';
import { blocksIn } from '../../util/json.ts';
import { say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

export const diskMissing: ProviderRule = {
  id: 'bpg/disk-missing',
  summary: 'A declared disk has gone from the VM, and an empty one takes its slot.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  checkPlan(change, report) {
    blocksIn(change.before.disk).forEach((disk, index) => {
      if (!isBlankDisk(disk)) return;
      report.hazard({
        lines: change.linesAt('disk', index),
        path: ['disk', index],
        message:
          'A disk in state is no longer attached. The provider puts a new, empty one into any free slot that is declared, and then fails on the blank entry.',
        help: say`Attach the volume again in Proxmox VE, where it may be an unused disk, and {plan} again.`,
      });
    });
  },
};
