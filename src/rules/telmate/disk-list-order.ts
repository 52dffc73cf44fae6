import { busOf, compareSlots } from '../../pve/volumes.ts';
import { SLOT_LIST } from '../../providers/telmate/behaviour.ts';
import { isZero, textIn, VM_TYPE } from '../../providers/telmate/values.ts';
import { objectsIn } from '../../util/json.ts';
import type { ProviderRule } from '../rule.ts';
import { linesOfDevice } from './model/devices.ts';
import { requestOfBlock } from './model/request.ts';
import { idleLines, updateOf } from './model/update.ts';

const ORDER = 'ide, sata, scsi, virtio, each by number';
const HELP = `Order the disk blocks as the provider does (${ORDER}), or use the disks block, which has no order.`;

export const diskListOrder: ProviderRule = {
  id: 'telmate/disk-list-order',
  summary: 'Disk blocks only change places, because Terraform pairs them by position.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: SLOT_LIST,
  attributes: ['disk'],
  checkPlan(change, report) {
    // A list that comes or goes as a whole is a change of syntax.
    if (isZero(change.before.disk) || isZero(change.after.disk)) return;
    const shifted = new Set(change.linesAt('disk').flatMap(({ path }) => (path[2] === 'slot' ? path[1] : [])));
    if (shifted.size === 0) return;
    report.noise({
      lines: idleLines(change, ['disk']).filter(({ path }) => shifted.has(path[1])),
      message:
        'Terraform pairs disk blocks by position, and the provider goes by slot. These lines only move within the list.',
      help: HELP,
    });
    if (!change.resource.hidden) return;
    const undecided = updateOf(change).drives.filter((drive) => drive.undecided.length > 0);
    report.real({
      lines: undecided.flatMap((drive) => linesOfDevice(change, drive)),
      message:
        'Disk blocks change places, and the text hides values that would show whether each slot stays the same. It counts as a real change.',
      help: 'For an exact verdict, lint the output of: terraform show -json PLANFILE',
    });
  },
  checkConfig(resource, report) {
    const slots = objectsIn(requestOfBlock(resource).value('disk')).map(({ slot }) => textIn(slot) ?? '');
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
