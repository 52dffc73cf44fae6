import { hasOnly } from '../../proxmox/bpg/behaviour.ts';
import { growthOf, pairDisks } from '../../proxmox/bpg/disk-update.ts';
import type { ProviderRule } from '../rule.ts';
import { diskLines, GUESTS, nameOfDisk } from './support/claims.ts';
import { editOf } from './support/edit.ts';

export const diskShrunk: ProviderRule = {
  id: 'bpg/disk-shrunk',
  summary: 'The planned size of a disk is below its real size.',
  provider: 'bpg',
  types: GUESTS,
  actions: ['update'],
  attributes: ['disk'],
  checkPlan(change, report) {
    const edit = editOf(change);
    const { release } = change;
    const isIgnored = edit.kind === 'vm' && hasOnly(release, 'ignoresSmallerDisk', 'refusesSmallerDisk');
    for (const disk of pairDisks(edit).kept.filter((pair) => growthOf(pair) < 0)) {
      const name = edit.kind === 'vm' ? nameOfDisk(disk.after.slot) : 'The root disk';
      const size = Number(disk.before.values.size);
      report[isIgnored ? 'noise' : 'hazard']({
        lines: diskLines(change, disk, 'size'),
        message: `${name} has ${size} GiB and cannot shrink, so ${isIgnored ? 'this release leaves it and plans the same again' : 'the apply fails'}.`,
        help: `Set size to at least ${size}. A size that is left out can mean the provider's default.`,
      });
      if (!isIgnored) report.impact('fail');
    }
  },
};
