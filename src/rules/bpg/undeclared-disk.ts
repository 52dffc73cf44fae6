import { declaredDevices } from '../../providers/bpg/boot-order.ts';
import { mayHoldDisk } from '../../providers/bpg/read-drives.ts';
import { BPG, has } from '../../providers/bpg/releases.ts';
import { fateOfDisk, hidesDisks, undeclaredDisks } from '../../providers/bpg/update-disks.ts';
import { stringsIn } from '../../util/json.ts';
import { blockForDrive } from '../old-values.ts';
import { either, say, type Phrase } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const CAVEAT = say`Any change under {disk} detaches the disks that have no block, and the {plan} does not show them.`;

const helpFor = (slot: string): Phrase =>
  either(
    `Add a disk block for ${slot} at the end of the list, or add disk to ignore_changes.`,
    'Add the disk at the end of disks. If only the phantom speed changes, set ignoreChanges for each disk, as in "disks[0].speed".',
  );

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
      const outcome =
        fate === 'detached'
          ? say`It is detached, and the {plan} does not show it.`
          : say`It is in the boot order, so the {apply} fails.`;
      report.hazard({
        path: ['disk'],
        message: say`No {disk block} declares ${slot}, so any change under {disk} takes it off the VM. ${outcome}`,
        help: helpFor(slot),
        hcl: blockForDrive(change, slot).hcl,
        isUndeclared: true,
      });
    }
    if (slots.length === 0 && has(change.release, 'detachesDisks') && (!edit.facts || hidesDisks(edit)))
      report.caveat(
        say`${CAVEAT} ${hidesDisks(edit) ? say`A JSON {plan} with guest facts` : '--guest-configs or --from-api'} would.`,
      );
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
