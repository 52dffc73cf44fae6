import { hidesDisks } from '../../providers/bpg/update-disks.ts';
import { Edit, isExact } from '../../providers/edit.ts';
import { busOf } from '../../pve/volumes.ts';
import { blocksIn, stringIn, stringsIn, type Json } from '../../util/json.ts';
import { say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

/** Both VirtIO controllers use one driver. */
function driverFor(controller: Json): string {
  return (stringIn(controller) || 'lsi').replace(/^virtio-scsi.*/, 'virtio-scsi');
}

function mayBootFromScsi(edit: Edit): boolean {
  const { before, facts } = edit;
  const slots = facts ? [...facts.drives.keys()] : blocksIn(before.disk).map((disk) => stringIn(disk.interface) ?? '');
  const order = stringsIn(before.boot_order);
  const candidates = order.length > 0 ? order : slots;
  return (
    candidates.some((slot) => busOf(slot) === 'scsi') ||
    (order.length === 0 && (hidesDisks(edit) || slots.length === 0))
  );
}

export const bootHardwareChanged: ProviderRule = {
  id: 'bpg/boot-hardware-changed',
  summary: 'The firmware or the controller of the boot disk changes.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['bios', 'scsi_hardware'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const [bios] = change.linesAt('bios');
    if (bios && isExact(bios) && (bios.before === 'ovmf') !== (bios.after === 'ovmf')) {
      report.hazard({
        lines: [bios],
        message: 'The VM changes between BIOS and UEFI, and a system installed for one does not boot with the other.',
        help: 'Write the bios that the VM has: it defaults to "seabios". If the guest boots with both, pass --allow.',
      });
    }
    const [controller] = change.linesAt('scsi_hardware');
    if (!controller || !isExact(controller) || !mayBootFromScsi(edit)) return;
    const [before, after] = [controller.before, controller.after].map(driverFor);
    if (before === after) return;
    report.hazard({
      lines: [controller],
      message: `The boot disk's controller changes from ${before} to ${after}, for which the guest may have no driver.`,
      help: say`Set {scsi_hardware} to what the VM has. Where Proxmox VE shows none, that is "lsi".`,
    });
  },
};
