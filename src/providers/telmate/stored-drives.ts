import { guestOf } from '../../pve/config.ts';
import { driveOptionOf } from '../../pve/devices.ts';
import type { Drive, Guest } from '../../pve/guest.ts';
import { parseOptions } from '../../pve/options.ts';
import { formatSize } from '../../pve/size.ts';
import { BUSES, busOf, compareSlots, numbersOf, SLOTS } from '../../pve/volumes.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { isJsonObject, objectsIn, type Json, type JsonObject } from '../../util/json.ts';
import { oncePer } from '../../util/memo.ts';
import type { Refresh } from '../refresh.ts';
import { newestRelease, type Release } from '../releases.ts';
import { isFrom } from '../span.ts';
import { DRIVE_OPTIONS, fitsBus, VM_TYPE } from './device-fields.ts';
import { telmateFields } from './fields.ts';

const FLAGS = new Set(['backup', 'iothread', 'replicate', 'ro', 'ssd']);
const TEXTS = new Set(['serial', 'wwn']);

function drivesOf(values: JsonObject, release: Release): Guest['drives'] {
  const fields = telmateFields(VM_TYPE, release);
  return guestOf(fields.read(values, 'stored', fields.partsOf('disks'))).drives;
}

const priorDrives = oncePer(({ prior, source }: Refresh) => drivesOf(prior, source));

/** The model leaves out an option at PVE's default, but the provider reads `cache=none` and no `cache` as two things. */
function writtenOptions(reading: Refresh, drive: Drive): { aio: Json; cache: Json } {
  const { entries, prior } = reading;
  if (entries) return { aio: '', cache: '', ...parseOptions(entries[drive.slot] ?? '') };
  const stored = valueAt(prior, priorDrives(reading).get(drive.slot)?.path ?? ['disk']);
  const { asyncio, aio, cache } = isJsonObject(stored) ? stored : ({} as JsonObject);
  return { aio: asyncio ?? aio ?? '', cache: (asyncio === undefined ? drive.options.cache : cache) ?? '' };
}

function optionsOf(reading: Refresh, drive: Drive): JsonObject {
  const { aio, cache } = writtenOptions(reading, drive);
  const options: JsonObject = { asyncio: aio, cache, discard: drive.options.discard === 'on' };
  for (const { v3, pve } of DRIVE_OPTIONS) {
    if (!v3 || v3 in options) continue;
    const text = driveOptionOf(reading.guest, drive, pve);
    if (FLAGS.has(pve)) options[v3] = text === '1' && fitsBus(pve, drive.slot);
    else options[v3] = TEXTS.has(pve) ? text : Number(text);
  }
  return options;
}

/** A drive's block in the tree, and its name there. */
function describe(reading: Refresh, drive: Drive): [string, JsonObject] {
  const { kind, storage, volume = '', format = 'raw', bytes } = drive;
  const size = bytes === undefined ? undefined : formatSize(bytes);
  if (kind === 'cloudinit') return ['cloudinit', { storage }];
  if (kind === 'cdrom') return ['cdrom', { iso: volume.includes(':') ? volume : '', passthrough: volume === 'cdrom' }];
  if (kind === 'host') return ['passthrough', { file: volume, size, ...optionsOf(reading, drive) }];
  const stored = valueAt(reading.prior, priorDrives(reading).get(drive.slot)?.path ?? ['disk']);
  const { id, linked_disk_id: linked } = isJsonObject(stored) ? stored : ({} as JsonObject);
  const { disk = id ?? 0, base } = numbersOf(volume);
  return [
    'disk',
    { storage, size, format, ...optionsOf(reading, drive), id: disk, linked_disk_id: base?.disk ?? linked ?? -1 },
  ];
}

function listEntry(reading: Refresh, drive: Drive): JsonObject {
  const common = { slot: drive.slot, type: 'ignore', backup: true, passthrough: false };
  if (drive.kind === 'ignored') return common;
  const [type, { file, ...values }] = describe(reading, drive);
  if (type === 'passthrough') return { ...common, type: 'disk', passthrough: true, disk_file: file, ...values };
  // A refresh leaves these as they are, so they are the HCL's.
  const { storage = '', iso = '' } = values;
  return {
    slot: drive.slot,
    type,
    storage,
    ...(type !== 'disk' && { iso, backup: true }),
    passthrough: false,
    ...values,
  };
}

function tree(reading: Refresh, drives: Drive[]): JsonObject[] {
  const buses: JsonObject = Object.fromEntries(BUSES.map((bus) => [bus, []]));
  for (const bus of new Set(drives.map(({ slot }) => busOf(slot) ?? ''))) {
    buses[bus] = [Object.fromEntries(SLOTS.filter((slot) => slot.startsWith(bus)).map((slot) => [slot, []]))];
  }
  for (const drive of drives) {
    const [slots = {}] = objectsIn(buses[busOf(drive.slot) ?? '']);
    const kinds: JsonObject = { ignore: drive.kind === 'ignored', cdrom: [], cloudinit: [], disk: [], passthrough: [] };
    const [kind, block] = drive.kind === 'ignored' ? [] : describe(reading, drive);
    slots[drive.slot] = [kind ? { ...kinds, [kind]: [block ?? {}] } : kinds];
  }
  return drives.length > 0 ? [buses] : [];
}

/** The drives that the HCL declares, as far as its values are known. */
export function declaredDrives({ declared }: Pick<Refresh, 'declared'>): Guest['drives'] {
  if (!declared) return new Map();
  const values = declared.values(['disk', 'disks']);
  // An entry whose slot is unknown would be taken for one of 2.x.
  const disk = objectsIn(values.disk).filter(({ slot }) => typeof slot === 'string');
  return drivesOf({ ...values, disk }, newestRelease('telmate'));
}

export function usesList({ declared, source, prior }: Refresh): boolean {
  if (declared) return declared.has('disk');
  return isFrom(source, '3.0.1-rc4') && objectsIn(prior.disk).length > 0;
}

/** `disk` or `disks`, whichever the HCL uses. `alsoIgnored` are slots that it is about to ignore. */
export function readDrives(reading: Refresh, alsoIgnored: Iterable<string> = []): JsonObject {
  const { guest, entries, declared, ignores } = reading;
  const drives = new Map(guest.drives);
  const inHcl = declaredDrives(reading);
  const isKnown = declared?.children('disk') !== undefined && !ignores(['disk']) && !ignores(['disks']);
  for (const [slot, drive] of [...priorDrives(reading), ...inHcl]) {
    if (drive.kind === 'ignored' && (inHcl.get(slot) === drive || !isKnown)) drives.set(slot, drive);
    // Without the facts, a drive that the old release never recorded is taken on the HCL's word.
    else if (!entries && !drives.has(slot)) drives.set(slot, drive);
  }
  for (const slot of alsoIgnored) drives.set(slot, { slot, kind: 'ignored', options: {} });
  const sorted = [...drives.values()].filter(({ slot }) => busOf(slot)).sort((a, b) => compareSlots(a.slot, b.slot));
  const linked = [...guest.drives.values()].map(({ volume = '' }) => numbersOf(volume).base?.vmid).find(Boolean);
  return {
    linked_vmid: linked ?? reading.prior.linked_vmid ?? 0,
    ...(usesList(reading)
      ? { disk: sorted.map((drive) => listEntry(reading, drive)), disks: [] }
      : { disk: [], disks: tree(reading, sorted) }),
  };
}
