import { slotOfDisk } from '../../providers/bpg/read-drives.ts';
import { BPG } from '../../providers/bpg/releases.ts';
import { hidesDisks, limitsOf, pairDisks } from '../../providers/bpg/update-disks.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import { blockIn, blocksIn } from '../../util/json.ts';
import { orLater, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const HELP = say`Upgrade the provider to ${orLater(BPG.limitsAllDisksAlike.before)}, or give every disk of the VM the same speed block.`;

const messageFor = (slot: string, sent: string): string =>
  `This release sends the first disk's limits (${sent || 'none'}) for ${slot} too, whatever its own block says.`;

export const speedFromFirstDisk: ProviderRule = {
  id: 'bpg/speed-from-first-disk',
  summary: 'Every disk gets the limits of the first one.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  releases: BPG.limitsAllDisksAlike,
  fixedIn: BPG.limitsAllDisksAlike.before,
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    if (hidesDisks(edit) || !edit.changes('disk') || edit.isUncertain('disk', 0, 'speed')) return;
    // Plan text does not say which disk comes first, but the HCL does.
    const config = edit.hidesValues ? change.config : undefined;
    if (config && hasMark(marksAt(config.unknown, ['disk', 0, 'speed']))) return;
    const sent = limitsOf(blockIn((config?.values ?? edit.after).disk));
    const { kept, added } = pairDisks(edit);
    for (const { before, after } of [...kept, ...added.map((disk) => ({ before: undefined, after: disk }))]) {
      if (limitsOf(after.values) === sent || edit.isUncertain('disk', after.index, 'speed')) continue;
      const claim = { path: ['disk', after.index, 'speed'], message: messageFor(after.slot, sent), help: HELP };
      if (before && limitsOf(before.values) === sent && !(edit.hidesValues && sent)) {
        report.noise({ ...claim, lines: change.linesAt(...claim.path) });
      } else {
        report.real(claim);
      }
    }
  },
  checkConfig(resource, report) {
    const disks = blocksIn(resource.values.disk);
    if (resource.isUnknown('disk', 0, 'speed')) return;
    const sent = limitsOf(disks[0]);
    disks.forEach((disk, index) => {
      if (limitsOf(disk) === sent || resource.isUnknown('disk', index, 'speed')) return;
      report.noise({ path: ['disk', index, 'speed'], message: messageFor(slotOfDisk(disk, index), sent), help: HELP });
    });
  },
};
