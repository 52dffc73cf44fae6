import type { Call, Changes, Refusal } from '../../pve/calls.ts';
import { driveAt, drivesIn } from '../../pve/config.ts';
import { newDrive } from '../../pve/devices.ts';
import type { Drive, Options } from '../../pve/guest.ts';
import { busOf, hiddenVolume } from '../../pve/volumes.ts';
import { blockIn, blocksIn, isJsonObject, stringIn, stringsIn, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import { Edit } from '../edit.ts';
import { optionsFrom } from '../fields.ts';
import type { UpdateInput } from '../provider.ts';
import type { Release } from '../releases.ts';
import { DISK_OPTIONS, SPEED_LIMITS } from './device-fields.ts';
import {
  bytesOf,
  DEFAULT_CLOUD_INIT_SLOT,
  driveOfDisk,
  isBlankDisk,
  mayHoldDisk,
  slotOfCdrom,
  slotOfDisk,
  volumeOfDisk,
  whyDiskOptionIsDropped,
} from './read-drives.ts';
import { isClone } from './read.ts';
import { has } from './releases.ts';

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

/** The VM may have declared disks beside those in `before` and `after`. */
export const hidesDisks = ({ hidesValues, whole }: Edit): boolean => hidesValues && whole.disk === undefined;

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
export const pairDisks = oncePer((edit: Edit): DiskPairs => {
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

/**
 * The drives that the provider takes for disks, although neither side of the plan declares them.
 * Without guest facts only the boot order gives any away.
 */
export const undeclaredDisks = oncePer((edit: Edit): string[] => {
  const { release, before, facts } = edit;
  if (!has(release, 'guardsBootDisk') || hidesDisks(edit) || !edit.changes('disk')) return [];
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
export function isOwned({ vmid }: Edit, { values, index }: DiskBlock): boolean {
  const name = stringIn(values.path_in_datastore);
  return (
    !name ||
    name === hiddenVolume(index) ||
    vmid === undefined ||
    name.startsWith(`vm-${vmid}-`) ||
    name.startsWith(`${vmid}/vm-${vmid}-`)
  );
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
  return has(release, 'importsOnUpdate') || has(release, 'importsOnUpdateAgain');
}

/** The provider restarts a VM if a disk's `aio` in PVE is not spelled as planned, even if it is only left out there. */
function lacksAio(edit: Edit, slot: string, isInState: boolean): boolean {
  const { release, facts, before } = edit;
  if (facts) return facts.entries[slot]?.includes('aio=') === false;
  if (!isInState) return stringsIn(before.boot_order).includes(slot);
  return edit.importing || (isClone(edit.after) && !has(release, 'appliesCloneDiskOptions'));
}

/** Whether a change under `disk` makes the provider restart the VM. Every declared disk is sent, changed or not. */
export function disksNeedRestart(edit: Edit): boolean {
  const { release } = edit;
  if (!has(release, 'sendsAllDiskOptions') || !edit.changes('disk')) return false;
  const { kept, added } = pairDisks(edit);
  if (!has(release, 'comparesAioByValue')) return kept.length > 0 || hidesDisks(edit);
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

/** A disk's options as they are sent. `old` is the disk in its slot. */
function sentOptions({ release, after }: Edit, { slot, values }: DiskBlock, old: Drive | undefined): Options {
  const speed = has(release, 'limitsAllDisksAlike') ? blockIn(after.disk)?.speed : values.speed;
  const limits = optionsFrom(blockIn(speed) ?? {}, SPEED_LIMITS);
  const own = Object.entries(optionsFrom(values, DISK_OPTIONS)).filter(([name]) => !whyDiskOptionIsDropped(slot, name));
  if (!old || has(release, 'sendsAllDiskOptions')) return { ...Object.fromEntries(own), ...limits };
  const kept = Object.entries(old.options).filter(([name]) => name in DISK_OPTIONS && name !== 'cache');
  return { ...Object.fromEntries([...kept, ...own.filter(([name]) => name === 'cache')]), ...limits };
}

export interface DiskCalls {
  /** What the provider refuses before it sends anything, and what it fails at afterwards. */
  refusals: Call[];
  failures: Call[];
  moves: Call[];
  resizes: Call[];
}

function sendDisk({ edit, current, facts }: UpdateInput, disk: DiskBlock, { set }: Changes): void {
  const { slot, index, values } = disk;
  const [drive, old] = [driveOfDisk(values, index), driveAt(current, slot)];
  const isThere = old?.kind === 'disk' || old?.kind === 'host';
  const isImported = Boolean(values.import_from ?? values.file_id) && !isThere;
  const isNew = isThere ? Boolean(values.import_from) && importsAgain(edit.release) : isImported || !drive.volume;
  // PVE checks a `format=` that it has stored only when it is sent back.
  const resendsFormat = !isNew && !has(edit.release, 'leavesOutFormat') && facts?.entries[slot]?.includes('format=');
  const volume = isThere
    ? {
        kind: old.kind,
        volume: old.kind === 'host' || resendsFormat ? old.volume : undefined,
        format: resendsFormat ? old.format : undefined,
      }
    : isNew
      ? { volume: undefined }
      : { format: undefined };
  set.set(
    slot,
    newDrive('vm', { ...drive, ...volume, isNew, options: sentOptions(edit, disk, isThere ? old : undefined) }),
  );
}

/** Adds the disks to the request. Any change under `disk` sends every declared one. */
export function sendDisks(input: UpdateInput, changes: Changes): DiskCalls {
  const { edit, current } = input;
  const calls: DiskCalls = { refusals: [], failures: [], moves: [], resizes: [] };
  if (!edit.changes('disk')) return calls;
  const fail = (reason: Refusal['reason'], slot: string): Call => ({ call: 'fail', reason, keys: [slot] });
  const { kept, added, removed } = pairDisks(edit);
  for (const disk of [...kept.map(({ after }) => after), ...added]) sendDisk(input, disk, changes);

  for (const slot of [...removed.map((disk) => disk.slot), ...undeclaredDisks(edit)]) {
    const fate = fateOfDisk(edit, slot);
    if (fate === 'refused-as-boot-disk') calls.refusals.push(fail('boot-disk-removed', slot));
    if (fate === 'refused') calls.failures.push(fail('disk-removed', slot));
    if (fate !== 'left' && has(edit.release, 'guardsBootDisk')) changes.delete.push(slot);
  }
  // A new block inherits a volume's name, which its own storage will hardly have. Guest facts tell for sure.
  for (const { slot, values, takesVolumeOf } of input.facts ? [] : added) {
    const isKnown = drivesIn(current).some(({ volume }) => volume === volumeOfDisk(values));
    if (takesVolumeOf && !edit.hidesValues && !isKnown) calls.failures.push(fail('missing-volume', slot));
  }
  if (blocksIn(edit.before.disk).some(isBlankDisk)) calls.failures.push(fail('crash', 'disk'));
  for (const disk of kept) {
    const [{ slot, values }, growth] = [disk.after, growthOf(disk)];
    if ((isMoved(disk) || growth > 0) && !isOwned(edit, disk.before)) calls.failures.push(fail('foreign-volume', slot));
    if (growth < 0 && !has(edit.release, 'ignoresSmallerDisk')) calls.failures.push(fail('shrink', slot));
    if (isMoved(disk)) calls.moves.push({ call: 'move', slot, storage: stringIn(values.datastore_id) });
    if (growth > 0) calls.resizes.push({ call: 'resize', slot, bytes: bytesOf(values) ?? 0 });
  }
  for (const { slot, values } of has(edit.release, 'tracksPower') ? added : []) {
    const bytes = bytesOf(values) ?? 0;
    if (bytes > (driveAt(current, slot)?.bytes ?? Infinity)) calls.resizes.push({ call: 'resize', slot, bytes });
  }
  return calls;
}
