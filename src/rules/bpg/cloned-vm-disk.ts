import { pulumiName } from '../../providers/pulumi/names.ts';
import { CLONED_VM_TYPES } from '../../providers/resource-types.ts';
import type { Impact } from '../../pve/impact.ts';
import { GIBIBYTE } from '../../pve/size.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, stringsIn, type Json } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { linesIfAny } from '../lines.ts';
import { say } from '../phrase.ts';
import type { Claim, PlanReporter, ProviderRule } from '../rule.ts';
import { ASK_FOR_FACTS } from '../wording.ts';

// From applyManaged, applyDisks and readDiskSlot in bpg's fwprovider/nodes/clonedvm/resource.go. Every update sends each
// entry of `disk` and `cdrom`, and deletes each slot in `delete.disk`. A slot that none of them names is left alone.

const ALLOW = 'If you mean it, pass --allow: a volume that the VM owns stays as an unused disk.';

const slotsIn = (value: Json | undefined): string[] => (isJsonObject(value) ? Object.keys(value) : []);

/** One update's drives. A Pulumi preview of this type keeps its own names. */
class Drives {
  readonly deletePath: AttributePath;

  constructor(
    readonly change: ProviderChange,
    readonly report: PlanReporter,
  ) {
    this.deletePath = ['delete', this.spell('disk')];
  }

  spell(name: string): string {
    return this.change.plan.form === 'pulumi' ? pulumiName(name, 'vm') : name;
  }

  /** Whether a slot holds data. Nothing, if neither the guest facts nor state tell. */
  holdsData(slot: string): boolean | undefined {
    const { facts, before } = this.change;
    if (facts) return (facts.drives.get(slot)?.kind ?? 'cdrom') !== 'cdrom';
    if (slotsIn(before.cdrom).includes(slot) || stringsIn(valueAt(before, this.deletePath)).includes(slot))
      return false;
    return slotsIn(before.disk).includes(slot) ? valueAt(before, ['disk', slot, 'media']) !== 'cdrom' : undefined;
  }

  hazard(path: AttributePath, impact: Impact, claim: Claim): void {
    this.report.hazard({ ...claim, path, lines: linesIfAny(this.change.linesAt(...path)) });
    this.report.impact(impact);
  }
}

function checkDeletes(drives: Drives): void {
  const { change, deletePath } = drives;
  if (
    change
      .linesAt('delete')
      .some(({ unknown, inexact, path }) => (unknown || inexact) && !/^network/.test(String(path[1])))
  ) {
    drives.hazard(['delete'], 'change', {
      message: say`The {plan} does not show which slots delete lists, so any disk may be detached.`,
      help: 'List the slots as plain values.',
    });
  }
  for (const slot of stringsIn(valueAt(change.after, deletePath))) {
    if (slotsIn(change.after.disk).includes(slot)) {
      drives.hazard(deletePath, 'fail', {
        message: say`${slot} is under both disk and delete. Proxmox VE refuses to set and delete it at once, so the {apply} fails.`,
        help: 'Take it out of one of them.',
      });
    } else if (drives.holdsData(slot) !== false) {
      drives.hazard(deletePath, 'loss', {
        message: say`Disk ${slot} is detached from the VM, although the {plan} says that nothing is destroyed.`,
        help: `Take it out of delete. ${ALLOW}`,
      });
    }
  }
}

function checkOverwrite(drives: Drives, slot: string, path: AttributePath): void {
  const holdsData = drives.holdsData(slot);
  if (holdsData === undefined)
    drives.report.caveat(`If the template put a disk on ${slot}, this detaches it. ${ASK_FOR_FACTS}`);
  if (!holdsData) return;
  drives.hazard(path, 'loss', {
    message: `Another volume takes the place of the disk on ${slot}, which is detached.`,
    help: `Use a free slot. ${ALLOW}`,
  });
}

function checkDisk(drives: Drives, slot: string): void {
  const { change } = drives;
  const drive = change.facts?.drives.get(slot);
  const pathTo = (name: string): AttributePath => ['disk', slot, drives.spell(name)];
  const [old, next] = [
    (name: string): Json | undefined => valueAt(change.before, pathTo(name)) ?? undefined,
    (name: string): Json | undefined => valueAt(change.after, pathTo(name)) ?? undefined,
  ];
  const isHidden = change.linesAt(...pathTo('file')).some(({ unknown, inexact }) => unknown || inexact);
  if (isHidden || (next('file') !== undefined && next('file') !== (drive?.volume ?? old('file'))))
    return checkOverwrite(drives, slot, pathTo('file'));

  const size = drive?.bytes === undefined ? Number(old('size_gb')) : Math.floor(drive.bytes / GIBIBYTE);
  if (Number(next('size_gb')) > 0 && Number(next('size_gb')) < size) {
    drives.hazard(pathTo('size_gb'), 'fail', {
      message: say`Disk ${slot} has ${size} GiB and cannot shrink, so the {apply} fails.`,
      help: say`Set {size_gb} to at least ${size}.`,
    });
  }
  const storage = drive?.storage ?? old('datastore_id');
  if (storage !== undefined && (next('datastore_id') ?? storage) !== storage) {
    drives.hazard(pathTo('datastore_id'), 'fail', {
      message: say`This type never moves a disk. ${slot} stays where it is, and the {apply} fails with an inconsistent result.`,
      help: say`Move the disk in Proxmox VE first, or put the old {datastore_id} back.`,
    });
  }
  const hadBackups = drive ? drive.options.backup !== '0' : old('backup') !== false;
  if (next('backup') === false && hadBackups && drives.holdsData(slot)) {
    drives.hazard(pathTo('backup'), 'change', {
      message: `Disk ${slot} is left out of backups from now on.`,
      help: say`Set {backup = true}. If you mean it, pass --allow.`,
    });
  }
}

export const clonedVmDisk: ProviderRule = {
  id: 'bpg/cloned-vm-disk',
  summary: 'An update of a proxmox_cloned_vm detaches a disk, or asks of one what cannot be done.',
  provider: 'bpg',
  types: CLONED_VM_TYPES,
  actions: ['update'],
  checkPlan(change, report) {
    const drives = new Drives(change, report);
    checkDeletes(drives);
    for (const slot of slotsIn(change.after.disk)) checkDisk(drives, slot);
    for (const slot of slotsIn(change.after.cdrom)) checkOverwrite(drives, slot, ['cdrom', slot]);
  },
};
