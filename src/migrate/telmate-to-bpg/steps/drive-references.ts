import { disksInOrder } from '../../../providers/bpg/stored-drives.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { BUSES, SLOTS } from '../../../pve/volumes.ts';
import { oncePerValue } from '../../../util/memo.ts';
import { OWNER, renamesOf, type Rename, type Renames } from '../../engine/config/references/renames.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { diskRenames } from './drive-options.ts';

const CDROM: Rename = {
  read: '@.cdrom[0]',
  elements: renamesOf({
    slot: '@.interface',
    iso: 'replace(@.file_id, "/^(none|cdrom)$/", "")',
    passthrough: '(@.file_id == "cdrom")',
  }),
};
const CLOUD_INIT: Rename = {
  read: '@.initialization[0]',
  ignore: null,
  elements: renamesOf({ slot: '@.interface', storage: '@.datastore_id' }),
};
const WAY_OUT = 'Name one drive, down to its attribute.';

/** A block of the tree that bpg has no counterpart for. What lies under it is found from the resource. */
function passingThrough(ignore: string | null, table: Record<string, Rename>): Rename {
  return { refusal: WAY_OUT, ignore, at: new Map([[0, { read: OWNER, ignore, elements: renamesOf(table) }]]) };
}

const only = (rename: Rename): Rename => ({
  refusal: WAY_OUT,
  ignore: rename.ignore ?? rename.read,
  at: new Map([[0, rename]]),
});

/** Where each slot's disk is in bpg's list, for the slots that some instance has. */
function disksBySlot({ sites }: ResourceDraft, elements: Renames): Map<unknown, Rename> {
  const lists = sites.map((site) => {
    const declared = site.children('disk')?.map((disk) => disk.value('interface')) ?? [];
    return site.instance?.guest ? disksInOrder(site.instance.guest, declared).map(({ slot }) => slot) : declared;
  });
  const entries = SLOTS.flatMap((slot): [string, Rename][] => {
    const [index, ...others] = new Set(lists.map((list) => list.indexOf(slot)).filter((at) => at >= 0));
    if (index === undefined) return [];
    const search = `one([for disk in @.disk : disk if disk.interface == "${slot}"])`;
    return [[slot, { read: others.length > 0 ? search : `@.disk[${index}]`, ignore: `@.disk[${index}]`, elements }]];
  });
  return new Map(entries);
}

function slotRename(slot: string, place: Rename | undefined, ignore: string | null): Rename {
  const disk = only(place ?? { refusal: `No guest has a disk on ${slot}.`, ignore: null });
  return passingThrough(ignore, {
    disk,
    passthrough: disk,
    cdrom: only(CDROM),
    cloudinit: only(CLOUD_INIT),
    '*': { refusal: WAY_OUT },
  });
}

/** Most slots of most blocks are empty. */
const emptySlotRename = oncePerValue((slot: string) => slotRename(slot, undefined, null));

function treeRename(vm: ResourceDraft, disks: Map<unknown, Rename>): Rename {
  const cdroms = vm.sites.map((site) => site.child('cdrom')?.value('interface'));
  const ignoreFor = (slot: string): string | null =>
    disks.get(slot)?.ignore ?? (cdroms.includes(slot) ? '@.cdrom' : null);
  const buses = BUSES.map((bus): [string, Rename] => {
    const slots = SLOTS.filter((slot) => slot.startsWith(bus));
    const kinds = slots.map((slot): [string, Rename] => {
      const [disk, ignore] = [disks.get(slot), ignoreFor(slot)];
      return [slot, disk || ignore ? slotRename(slot, disk, ignore) : emptySlotRename(slot)];
    });
    const ignore = slots.some((slot) => disks.has(slot)) ? '@.disk' : (slots.map(ignoreFor).find(Boolean) ?? null);
    return [bus, passingThrough(ignore, Object.fromEntries(kinds))];
  });
  return passingThrough('@.disk', Object.fromEntries(buses));
}

/** Has references and `ignore_changes` follow each drive of the old list or tree to its new place. */
export function followDrives(vm: ResourceDraft, isOld: boolean): void {
  const elements = diskRenames(isOld, has(vm.source, 'storesSizeAsNumber'));
  const disks = disksBySlot(vm, elements);
  const places = new Map<number, Set<Rename | undefined>>();
  for (const { slot, kind, path: [list, index] = [] } of vm.sites.flatMap(({ instance }) => [
    ...(instance?.recorded?.drives.values() ?? []),
  ])) {
    const place = kind === 'cdrom' ? CDROM : kind === 'cloudinit' ? CLOUD_INIT : disks.get(slot);
    if (list === 'disk' && typeof index === 'number') places.set(index, (places.get(index) ?? new Set()).add(place));
  }
  // An entry that stands for other slots from guest to guest keeps its index, less the entries that are no disks.
  const at = [...places].map(([index, [place, ...others]]): [number, Rename] => {
    const moved = [...places].filter(([before, set]) => before < index && (set.has(CDROM) || set.has(CLOUD_INIT)));
    return [index, place && others.length === 0 ? place : { read: `@.disk[${index - moved.length}]`, elements }];
  });
  vm.renames.set('disk', { read: '@.disk', elements, at: new Map(at) });
  vm.renames.set('disks', treeRename(vm, disks));
  vm.renames.set('unused_disk', { refusal: 'bpg does not list unused disks.' });
}
