import { drivesIn, guestOf } from '../../pve/config.ts';
import type { Drive, Guest, Options } from '../../pve/guest.ts';
import { formatSize, GIBIBYTE } from '../../pve/size.ts';
import { BUSES, busOf, compareSlots, numbersOf, SLOTS } from '../../pve/volumes.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { isJsonObject, objectsIn, type JsonObject } from '../../util/json.ts';
import { oncePer, oncePerValue } from '../../util/memo.ts';
import { merged } from '../../util/merge.ts';
import type { Fields } from '../fields.ts';
import type { Refresh } from '../refresh.ts';
import { newestRelease } from '../releases.ts';
import { fitsBus, VM_TYPE } from './device-fields.ts';
import { telmateFields } from './fields.ts';
import { has } from './releases.ts';

function drivesOf(values: JsonObject, fields: Fields): Guest['drives'] {
  return guestOf(fields.read(values, 'stored', fields.partsOf('disks'))).drives;
}

/** One object of the state may be refreshed several times. */
const drivesUnder = oncePer((fields: Fields) => oncePer((prior: JsonObject) => drivesOf(prior, fields)));

/** A migration has read all of it already. The firmware's drives are then among these, but only the buses count here. */
function priorDrives({ prior, source }: Refresh): Drive[] {
  const fields = telmateFields(VM_TYPE, source);
  const recorded = fields.alreadyRecordedIn(prior);
  return recorded ? drivesIn(recorded) : [...drivesUnder(fields)(prior).values()];
}

function priorBlock(refresh: Refresh, { slot }: Drive): JsonObject {
  const block = valueAt(refresh.prior, priorDrives(refresh).find((drive) => drive.slot === slot)?.path ?? ['disk']);
  return isJsonObject(block) ? block : {};
}

/** A drive's block in the tree, and its name there. The list has every option, as the tree has on scsi0. */
function describe(refresh: Refresh, drive: Drive, slot: string): [string, JsonObject] {
  const { kind, storage, volume = '', format = 'raw', bytes } = drive;
  if (kind === 'cloudinit') return ['cloudinit', { storage }];
  if (kind === 'cdrom') return ['cdrom', { iso: volume.includes(':') ? volume : '', passthrough: volume === 'cdrom' }];
  const type = kind === 'host' ? 'passthrough' : 'disk';
  const all = refresh.driveOptions(drive);
  const options: Options = {};
  for (const option in all) if (fitsBus(option, drive.slot)) options[option] = all[option] as string;
  const size = bytes && (has(refresh.release, 'storesSizeAsNumber') ? Math.floor(bytes / GIBIBYTE) : formatSize(bytes));
  const old = priorBlock(refresh, drive);
  const { disk: id = old.id ?? 0, base } = numbersOf(volume);
  const given = { size, format, id, linked_disk_id: base?.disk ?? old.linked_disk_id ?? -1 };
  return [type, refresh.device(`disks.${busOf(slot)}.${slot}.${type}`, options, given)];
}

function listEntry(refresh: Refresh, drive: Drive): JsonObject {
  const common = { slot: drive.slot, type: 'ignore', backup: true, passthrough: false };
  if (drive.kind === 'ignored') return common;
  const [type, { file, ...values }] = describe(refresh, drive, 'scsi0');
  if (type === 'passthrough') return { ...common, type: 'disk', passthrough: true, disk_file: file, ...values };
  // A refresh leaves these as they are, so they are the HCL's.
  const { storage = '', iso = '' } = values;
  const entry =
    type === 'disk' ? undefined : refresh.declared?.children('disk')?.find((each) => each.value('slot') === drive.slot);
  const unread = Object.entries(entry?.values() ?? {}).filter(
    ([name, value]) => name !== 'size' && (value ?? null) !== null,
  );
  return {
    slot: drive.slot,
    type,
    storage,
    ...(type !== 'disk' && { iso, backup: has(refresh.release, 'hasNoListedFormat') }),
    passthrough: false,
    ...Object.fromEntries(unread),
    ...values,
  };
}

/** Frozen, since all empty slots share it. */
const NO_BLOCKS = Object.freeze([]) as never[];

const blankSlotsOf = oncePerValue((bus: string): JsonObject =>
  Object.fromEntries(SLOTS.filter((slot) => slot.startsWith(bus)).map((slot) => [slot, NO_BLOCKS])),
);

function tree(refresh: Refresh, drives: Drive[]): JsonObject[] {
  const buses: JsonObject = {};
  for (const bus of BUSES) buses[bus] = [];
  for (const bus of new Set(drives.map(({ slot }) => busOf(slot) ?? ''))) {
    buses[bus] = [{ ...blankSlotsOf(bus) }];
  }
  for (const drive of drives) {
    const [slots = {}] = objectsIn(buses[busOf(drive.slot) ?? '']);
    const kinds: JsonObject = { ignore: drive.kind === 'ignored', cdrom: [], cloudinit: [], disk: [], passthrough: [] };
    const [kind, block] = drive.kind === 'ignored' ? [] : describe(refresh, drive, drive.slot);
    if (kind) kinds[kind] = [block ?? {}];
    slots[drive.slot] = [refresh.device(`disks.${busOf(drive.slot)}.${drive.slot}`, {}, kinds)];
  }
  return drives.length > 0 ? [buses] : [];
}

/** The drives that the HCL declares, as far as its values are known. */
export function declaredDrives({ declared }: Pick<Refresh, 'declared'>): Guest['drives'] {
  if (!declared) return new Map();
  const values = declared.values(['disk', 'disks']);
  // An entry whose slot is unknown would be taken for one of 2.x.
  const disk = objectsIn(values.disk).filter(({ slot }) => typeof slot === 'string');
  return drivesOf(merged(values, { disk }), telmateFields(VM_TYPE, newestRelease('telmate')));
}

/** The HCL stands still during one refresh. */
const declaredDuring = oncePer<Refresh, Guest['drives']>(declaredDrives);
export const drivesInHcl = (refresh: Refresh): Guest['drives'] =>
  refresh.declared ? declaredDuring(refresh) : new Map<string, Drive>();

/** 2.x keeps drives by number, whatever their bus, and then lists as many numbers from 0 as it has kept. */
function numberedList(refresh: Refresh, drives: Drive[]): JsonObject[] {
  const isRead = ({ slot, volume }: Drive): boolean =>
    volume !== 'none' && !(has(refresh.release, 'cannotReadIdeOrSata') && /^(ide|sata)/.test(slot));
  // Which of two drives with one number wins is chance.
  const byNumber = new Map(drives.filter(isRead).map((drive) => [Number(drive.slot.replace(/\D+/, '')), drive]));
  return [...Array(byNumber.size).keys()].flatMap((slot) => {
    const drive = byNumber.get(slot);
    if (!drive || drive.kind === 'cloudinit') return [];
    const { kind, volume = '', format = '', bytes = 0 } = drive;
    const size = formatSize(bytes).replace(/^\d+T$/, `${bytes / GIBIBYTE}G`);
    const place = {
      type: busOf(drive.slot),
      slot,
      storage: volume.split(':')[0],
      file: volume.replace(/^[^:]*:?/, ''),
    };
    const media = { media: kind === 'cdrom' ? 'cdrom' : '', storage_type: priorBlock(refresh, drive).storage_type };
    return [refresh.device('disk', refresh.driveOptions(drive), { ...place, ...media, size, format })];
  });
}

/** The attributes that stand for a CD and a cloud-init drive, before those had blocks. A refresh leaves them alone. */
function ideAttributes({ guest, release }: Refresh): JsonObject {
  const [cd, cloudInit] = ['ide2', has(release, 'ignoresDiskBlocks') ? 'ide3' : 'ide2'].map((slot) =>
    guest.drives.get(slot),
  );
  return {
    iso: cd?.kind === 'cdrom' && cd.volume?.includes(':') ? cd.volume : null,
    cloudinit_cdrom_storage: cloudInit?.kind === 'cloudinit' ? cloudInit.storage : null,
  };
}

function firmwareDrives(refresh: Refresh): JsonObject {
  const { guest, prior, release, isFirst } = refresh;
  const read = (type: string, drive: Drive | undefined): JsonObject[] | undefined =>
    drive && [
      refresh.device(type, { version: 'v1.2', ...refresh.driveOptions(drive) }, { format: drive.format ?? 'raw' }),
    ];
  const efi = isFirst || has(release, 'readsEfiDisk') ? read('efidisk', guest.drives.get('efidisk0')) : undefined;
  return {
    efidisk: efi ?? objectsIn(prior.efidisk).map((block) => ({ pre_enrolled_keys: false, ...block })),
    tpm_state: (isFirst ? read('tpm_state', guest.drives.get('tpmstate0')) : prior.tpm_state) ?? [],
  };
}

/** `disk` or `disks`, whichever the HCL uses. */
function busDrives(refresh: Refresh): JsonObject {
  const { guest, inferred, declared, ignores, prior, release, source } = refresh;
  const drives = new Map(guest.drives);
  const inHcl = drivesInHcl(refresh);
  const isKnown = declared?.children('disk') !== undefined && !ignores(['disk']) && !ignores(['disks']);
  for (const drive of [...priorDrives(refresh), ...inHcl.values()]) {
    const { slot } = drive;
    if (drive.kind === 'ignored' && (inHcl.get(slot) === drive || !isKnown)) drives.set(slot, drive);
    // Without the facts, a drive that the old release never recorded is taken on the HCL's word.
    else if (inferred && !drives.has(slot)) drives.set(slot, drive);
  }
  const sorted = [...drives.values()].filter(({ slot }) => busOf(slot)).sort((a, b) => compareSlots(a.slot, b.slot));
  if (has(release, 'numbersDisksByPosition')) return { disk: numberedList(refresh, sorted) };
  if (has(release, 'ignoresDiskBlocks')) {
    const inTree = sorted.filter(({ slot, kind }) => kind !== 'cloudinit' && slot !== 'ide2');
    return { disk: prior.disk ?? [], disks: tree(refresh, inTree) };
  }
  const usesList = declared ? declared.has('disk') : has(source, 'hasDiskList') && objectsIn(prior.disk).length > 0;
  return usesList
    ? { disk: sorted.map((drive) => listEntry(refresh, drive)), disks: [] }
    : { disk: [], disks: tree(refresh, sorted) };
}

export function storedDrives(refresh: Refresh): JsonObject {
  const linked = [...refresh.guest.drives.values()]
    .map(({ volume = '' }) => numbersOf(volume).base?.vmid)
    .find(Boolean);
  return {
    linked_vmid: linked ?? refresh.prior.linked_vmid ?? 0,
    ...busDrives(refresh),
    ...firmwareDrives(refresh),
    ...(refresh.isFirst && ideAttributes(refresh)),
  };
}
