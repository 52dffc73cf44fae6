import { TELMATE } from '../../providers/telmate/releases.ts';
import { busOf, compareSlots } from '../../pve/volumes.ts';
import { isZero, textIn } from '../../util/json.ts';
import { idleLines } from '../lines.ts';
import { ASK_FOR_JSON } from '../phrase.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const ORDER = 'ide, sata, scsi, virtio, each by number';
const HELP = `Order the disk blocks as the provider does (${ORDER}), or use the disks block, which has no order.`;

export const diskListOrder: ProviderRule = {
  id: 'telmate/disk-list-order',
  summary: 'Disk blocks only change places, because Terraform pairs them by position.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskList,
  attributes: ['disk'],
  checkPlan(change, report) {
    // A list that comes or goes as a whole is a change of syntax.
    if (isZero(change.before.disk) || isZero(change.after.disk)) return;
    const shifted = new Set(change.linesAt('disk').flatMap(({ path }) => (path[2] === 'slot' ? path[1] : [])));
    if (shifted.size === 0) return;
    report.noise({
      lines: idleLines(change, 'disk').filter(({ path }) => shifted.has(path[1])),
      message:
        'Terraform pairs disk blocks by position, and the provider goes by slot. These lines only move within the list.',
      help: HELP,
    });
    if (!change.resource.hidden) return;
    const undecided = change.prediction.drives.filter((drive) => drive.undecided.length > 0);
    report.real({
      lines: undecided.flatMap((drive) => change.prediction.linesOf(drive)),
      message:
        'Disk blocks change places, and the text hides values that would show whether each slot stays the same. It counts as a real change.',
      help: ASK_FOR_JSON,
    });
  },
  checkConfig(resource, report) {
    const slots = requestOfBlock(resource)
      .blocks('disk')
      .map(({ slot }) => textIn(slot) ?? '');
    if (!slots.every(busOf) || resource.isIgnored('disk')) return;
    const position = slots.findIndex((slot, index) => compareSlots(slots[index - 1] ?? slot, slot) > 0);
    if (position < 0) return;
    report.noise({
      path: ['disk', position, 'slot'],
      message: `The provider reads ${slots[position]} back before ${slots[position - 1]}, so these blocks change places in every plan.`,
      help: HELP,
    });
  },
};
