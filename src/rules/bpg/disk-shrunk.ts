import { slotOfDisk } from '../../providers/bpg/read-drives.ts';
import { has } from '../../providers/bpg/releases.ts';
import { growthOf, pairDisks } from '../../providers/bpg/update-disks.ts';
import { formatSize, GIBIBYTE } from '../../pve/size.ts';
import { blockIn, blocksIn } from '../../util/json.ts';
import type { Change } from '../change.ts';
import { either, say } from '../phrase.ts';
import { BPG_GUESTS, type PlanReporter, type ProviderRule } from '../rule.ts';
import { diskLines, nameOfDisk } from './support/claims.ts';

/** Only the facts of the template show how large a clone's disks start out. */
function checkClone(change: Change, report: PlanReporter): void {
  const template = change.cluster?.get(Number(blockIn(change.after.clone)?.vm_id));
  if (template?.kind !== 'vm') return;
  blocksIn(change.after.disk).forEach((disk, index) => {
    const bytes = template.drives.get(slotOfDisk(disk, index))?.bytes ?? 0;
    if (typeof disk.size !== 'number' || disk.size * GIBIBYTE >= bytes) return;
    report.hazard({
      path: ['disk', index, 'size'],
      message: say`The template's ${slotOfDisk(disk, index)} has ${formatSize(bytes)} and cannot shrink, so the {apply} fails after making the clone.`,
      help: `Set size to at least ${Math.ceil(bytes / GIBIBYTE)}.`,
    });
    report.impact('fail');
  });
}

export const diskShrunk: ProviderRule = {
  id: 'bpg/disk-shrunk',
  summary: 'The planned size of a disk is below its real size.',
  ...BPG_GUESTS,
  actions: ['create', 'update'],
  attributes: ['disk'],
  checkPlan(change, report) {
    if (change.action === 'create') return checkClone(change, report);
    const edit = change.prediction.edit;
    const { release } = change;
    const isIgnored = edit.kind === 'vm' && has(release, 'ignoresSmallerDisk');
    for (const disk of pairDisks(edit).kept.filter((pair) => growthOf(pair) < 0)) {
      const name = edit.kind === 'vm' ? nameOfDisk(disk.after.slot) : 'The root disk';
      const size = Number(disk.before.values.size);
      report[isIgnored ? 'noise' : 'hazard']({
        lines: diskLines(change, disk, 'size'),
        message: say`${name} has ${size} GiB and cannot shrink, so ${isIgnored ? 'this release leaves it and plans the same again' : say`the {apply} fails`}.`,
        help: say`Write ${either(`size = ${size}`, `size: ${size}`)} or more. A size that is left out can mean the provider's default.`,
        isUndeclared: !isIgnored,
      });
    }
  },
};
