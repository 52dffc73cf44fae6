import { declaredDevices } from '../../providers/bpg/boot-order.ts';
import { mayHoldDisk } from '../../providers/bpg/read-drives.ts';
import { BPG, has } from '../../providers/bpg/releases.ts';
import { fateOfDisk, hidesDisks, undeclaredDisks } from '../../providers/bpg/update-disks.ts';
import { stringsIn } from '../../util/json.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const CAVEAT = 'Any change under disk detaches the disks that have no block, and the plan does not show them.';

const wayToSee = (hidesDisks: boolean): string =>
  hidesDisks ? 'A JSON plan with guest facts would.' : '--guest-configs or --from-api would.';

const helpFor = (slot: string): string =>
  `Add a disk block for ${slot} at the end of the list, or add disk to ignore_changes.`;

export const undeclaredDisk: ProviderRule = {
  id: 'bpg/undeclared-disk',
  summary: 'A change reaches a disk that the configuration does not declare.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['disk'],
  releases: BPG.guardsBootDisk,
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    if (!edit.changes('disk')) return;
    const slots = undeclaredDisks(edit);
    for (const slot of slots) {
      const fate = fateOfDisk(edit, slot);
      if (fate === 'left') continue;
      const isDetached = fate === 'detached';
      report.hazard({
        path: ['disk'],
        message:
          `No disk block declares ${slot}, so any change under disk takes it off the VM. ` +
          (isDetached
            ? 'It is detached, and the plan does not show it.'
            : 'It is in the boot order, so the apply fails.'),
        help: helpFor(slot),
      });
    }
    if (slots.length === 0 && has(change.release, 'detachesDisks') && (!edit.facts || hidesDisks(edit)))
      report.caveat(`${CAVEAT} ${wayToSee(hidesDisks(edit))}`);
  },
  checkConfig(resource, report) {
    const { values } = resource;
    if (resource.isUnset('clone') || resource.isUnset('disk') || resource.isIgnored('disk')) return;
    const declared = declaredDevices(values);
    if (resource.isUnknown('disk', 0, 'interface') || declared.includes(undefined)) return;
    for (const slot of stringsIn(values.boot_order).filter(
      (device) => !declared.includes(device) && mayHoldDisk(device),
    )) {
      report.hazard({
        path: ['boot_order'],
        message: `The clone boots from ${slot}, which no disk block declares. Every change to its other disks fails.`,
        help: helpFor(slot),
      });
    }
  },
};
