import { isJsonObject, stringIn, type JsonObject } from '../../util/json.ts';
import { busOf } from '../../pve/volumes.ts';
import type { Release } from '../releases.ts';
import { has, hasOnly } from './behaviour.ts';
import { slotOfCdrom } from './cdrom-update.ts';
import { isClone, oncePerEdit, type Edit } from './edit.ts';
import { DEFAULT_CLOUD_INIT_SLOT } from './initialization.ts';
import { blockIn, stringsIn } from './values.ts';
import { slotOfDisk, SPEED_LIMITS } from './vm-drives.ts';

interface DiskBlock {
  slot: string;
  index: number;
  values: JsonObject;
}

export interface KeptDisk {
  before: DiskBlock;
  after: DiskBlock;
}

interface AddedDisk extends DiskBlock {
  /** The disk that had this position in the list. Terraform hands its volume name on to the new block. */
  takesVolumeOf?: DiskBlock;
}

interface DiskPairs {
  kept: KeptDisk[];
  added: AddedDisk[];
  removed: DiskBlock[];
  /** Whether every slot of the new list is known. If not, no disk counts as removed. */
  isComplete: boolean;
}

/** State keeps a blank entry in the place of a disk that has gone from the VM. */
export const isBlankDisk = (disk: JsonObject): boolean => disk.interface === null || disk.interface === '';

function diskBlocks({ disk: disks }: JsonObject): DiskBlock[] {
  const blocks: DiskBlock[] = [];
  if (!Array.isArray(disks)) return blocks;
  disks.forEach((disk, index) => {
    if (isJsonObject(disk)) blocks.push({ slot: slotOfDisk(disk, index), index, values: disk });
  });
  return blocks;
}

function inheritsVolume({ values }: DiskBlock, displaced: DiskBlock): boolean {
  if (values.import_from || values.file_id) return false;
  return values.path_in_datastore === undefined || values.path_in_datastore === displaced.values.path_in_datastore;
}

/** Pairs a VM's disks by slot, as the provider does. A plan pairs them by position. */
export const pairDisks = oncePerEdit((edit): DiskPairs => {
  const old = diskBlocks(edit.before).filter(({ values }) => !isBlankDisk(values));
  const next = diskBlocks(edit.after);
  const named = next.filter(({ index }) => !edit.isUncertain('disk', index, 'interface'));
  const isComplete = next.length > 0 ? named.length === next.length : !edit.isUncertain('disk');
  const kept: KeptDisk[] = [];
  const added: AddedDisk[] = [];
  for (const after of named) {
    const before = old.find(({ slot }) => slot === after.slot);
    const displaced = old.find(({ index }) => index === after.index);
    if (before) kept.push({ before, after });
    else added.push(displaced && inheritsVolume(after, displaced) ? { ...after, takesVolumeOf: displaced } : after);
  }
  const removed = isComplete ? old.filter((disk) => !kept.some(({ before }) => before === disk)) : [];
  return { kept, added, removed, isComplete };
});

/** What an update does with a drive that has no `disk` block. */
type DiskFate = 'refused' | 'refused-as-boot-disk' | 'left' | 'detached';

export function fateOfDisk({ release, after }: Edit, slot: string): DiskFate {
  if (!has(release, 'guardsBootDisk')) return 'refused';
  if (stringsIn(after.boot_order).includes(slot)) return 'refused-as-boot-disk';
  return has(release, 'detachesDisks') ? 'detached' : 'left';
}

/** The slots in which the plan shows a CD or cloud-init drive. */
export function opticalSlots(values: JsonObject): string[] {
  const [cdrom, cloudInit] = [blockIn(values.cdrom), blockIn(values.initialization)];
  return [
    ...(cdrom ? [slotOfCdrom(cdrom)] : []),
    ...(cloudInit ? [stringIn(cloudInit.interface) || DEFAULT_CLOUD_INIT_SLOT] : []),
  ];
}

/** Of a slot that only a boot order names. An IDE slot there is taken to be a template's CD drive. */
export const mayHoldDisk = (slot: string): boolean => (busOf(slot) ?? 'ide') !== 'ide';

/**
 * The drives that the provider takes for disks, although neither side of the plan declares them.
 * Without guest facts only the boot order gives any away.
 */
export const undeclaredDisks = oncePerEdit((edit): string[] => {
  const { release, before, facts } = edit;
  if (!has(release, 'guardsBootDisk') || edit.hidesDisks || !edit.changes('disk')) return [];
  const { kept, added, removed, isComplete } = pairDisks(edit);
  if (!isComplete) return [];
  const isDeclared = (slot: string): boolean =>
    kept.some(({ after }) => after.slot === slot) || [...added, ...removed].some((disk) => disk.slot === slot);
  const slots = (facts ? [...facts.drives.keys()] : stringsIn(before.boot_order)).filter(
    (slot) => busOf(slot) && !isDeclared(slot),
  );
  if (!has(release, 'tellsCdromFromBootDisk')) return slots;
  return slots.filter((slot) => {
    const kind = facts?.drives.get(slot)?.kind;
    return kind ? kind === 'disk' || kind === 'host' : mayHoldDisk(slot) && !opticalSlots(before).includes(slot);
  });
});

/** Whether the provider will move or resize the volume: it must be named `vm-<id>-…`. A linked clone's is not. */
export function isOwned({ vmid }: Edit, { values }: DiskBlock): boolean {
  const name = stringIn(values.path_in_datastore);
  return !name || vmid === undefined || name.startsWith(`vm-${vmid}-`) || name.startsWith(`${vmid}/vm-${vmid}-`);
}

/** By how many GiB a disk grows. */
export function growthOf({ before, after }: KeptDisk): number {
  const [old, next] = [before.values.size, after.values.size];
  return typeof old === 'number' && typeof next === 'number' ? next - old : 0;
}

export function isMoved({ before, after }: KeptDisk): boolean {
  const [old, next] = [before.values.datastore_id, after.values.datastore_id];
  return typeof old === 'string' && typeof next === 'string' && old !== next;
}

/** The limits of a disk's `speed` block as comparable text, which is '' if there are none. */
export function limitsOf(disk: JsonObject | undefined): string {
  const speed = blockIn(disk?.speed);
  if (!speed) return '';
  let limits = '';
  for (const name in SPEED_LIMITS) if (speed[name]) limits += `${limits && ', '}${name} = ${Number(speed[name])}`;
  return limits;
}

/** Whether an update imports the image of every disk that has `import_from` again. */
export function importsAgain(release: Release): boolean {
  return (
    hasOnly(release, 'importsOnUpdate', 'importsOnlyOnCreate') ||
    hasOnly(release, 'importsOnUpdateAgain', 'importsOnlyOnCreateAgain')
  );
}

/** The provider restarts a VM if a disk's `aio` in PVE is not spelled as planned, even if it is only left out there. */
function lacksAio(edit: Edit, slot: string, isInState: boolean): boolean {
  const { release, facts, before } = edit;
  if (facts) return facts.entries[slot]?.includes('aio=') === false;
  if (!isInState) return stringsIn(before.boot_order).includes(slot);
  return edit.importing || (isClone(edit) && !has(release, 'appliesCloneDiskOptions'));
}

/** Whether a change under `disk` makes the provider restart the VM. Every declared disk is sent, changed or not. */
export function disksNeedRestart(edit: Edit): boolean {
  const { release } = edit;
  if (!has(release, 'sendsAllDiskOptions') || !edit.changes('disk')) return false;
  const { kept, added } = pairDisks(edit);
  if (!has(release, 'comparesAioByValue')) return kept.length > 0 || edit.hidesDisks;
  return (
    added.some(({ slot }) => lacksAio(edit, slot, false)) ||
    kept.some(
      ({ before, after }) =>
        (before.values.aio ?? 'io_uring') !== (after.values.aio ?? 'io_uring') ||
        (before.values.queues ?? 0) !== (after.values.queues ?? 0) ||
        lacksAio(edit, after.slot, true),
    )
  );
}
