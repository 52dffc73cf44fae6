import type { Drive, Guest } from '../../pve/guest.ts';
import { parseOptions } from '../../pve/options.ts';
import { GIBIBYTE } from '../../pve/size.ts';
import { busOf, compareSlots } from '../../pve/volumes.ts';
import { blockIn, blocksIn, stringIn, type JsonObject } from '../../util/json.ts';
import { optionNames } from '../fields.ts';
import { DISK_OPTIONS, SPEED_LIMITS } from './device-fields.ts';
import { DEFAULT_CDROM_SLOT } from './read-drives.ts';
import { declares, followHcl, named, type Reading } from './stored-common.ts';

export const wholeGibibytes = (bytes: number): number => Math.floor(bytes / GIBIBYTE);

/** Every disk of a guest: first those in `listed`, in that order. A refresh keeps the order, and hides what is left out. */
export function disksInOrder(guest: Guest, listed: readonly unknown[]): Drive[] {
  const rank = ({ slot }: Drive): number => (listed.includes(slot) ? listed.indexOf(slot) : listed.length);
  return [...guest.drives.values()]
    .filter(({ slot, kind }) => busOf(slot) && (kind === 'disk' || kind === 'host'))
    .sort((a, b) => rank(a) - rank(b) || compareSlots(a.slot, b.slot));
}

function readDisks(reading: Reading): JsonObject[] {
  const { guest, entries, declared, prior } = reading;
  const [sites, earlier] = [declared?.children('disk') ?? [], blocksIn(prior.disk)];
  const listed = [...sites.map((site) => site.value('interface')), ...earlier.map((disk) => disk.interface)];
  return disksInOrder(guest, listed).map(({ slot, storage = '', volume = '', format, bytes = 0, options }) => {
    const [site, old] = [sites[listed.indexOf(slot)], earlier.find((disk) => disk.interface === slot)];
    // A limit of 0 that PVE spells out still gives a block.
    const speed = named(entries ? parseOptions(entries[slot] ?? '') : options, optionNames(SPEED_LIMITS));
    return {
      interface: slot,
      datastore_id: storage,
      size: wholeGibibytes(bytes) || old?.size,
      file_format: format,
      path_in_datastore: storage ? volume.slice(storage.length + 1) : volume,
      ...named(options, optionNames(DISK_OPTIONS)),
      speed: Object.values(speed).some((limit) => limit !== undefined) ? [speed] : [],
      file_id: old?.file_id,
      import_from: followHcl(reading, site, old, 'import_from'),
    };
  });
}

/** The drives that Telmate gave a clone beyond its template's. A new clone gets them only if they are declared. */
function ownDrives({ guest, cluster, prior, fromTelmate }: Reading): Drive[] {
  const template = fromTelmate ? cluster?.get(Number(blockIn(prior.clone)?.vm_id)) : undefined;
  return [...guest.drives.values()].filter(({ slot, kind }) => template && template.drives.get(slot)?.kind !== kind);
}

export function blocksBeyondTemplate(reading: Reading): string[] {
  const types: Partial<Record<Drive['kind'], string>> = { cdrom: 'cdrom', efi: 'efi_disk', tpm: 'tpm_state' };
  return ownDrives(reading).flatMap(({ kind }) => types[kind] ?? []);
}

/** The drive that a refresh takes for the CD drive: whatever is on the slot that the state names, or else on ide3. */
function cdromOf(reading: Reading): Drive | undefined {
  const { guest, declared, prior, isClone, fromTelmate } = reading;
  const written = declared?.child('cdrom')?.value('interface');
  const slot = written === undefined ? blockIn(prior.cdrom)?.interface : written;
  const drive =
    guest.drives.get(stringIn(slot) ?? DEFAULT_CDROM_SLOT) ??
    (isClone ? undefined : guest.drives.get(DEFAULT_CDROM_SLOT));
  const real = [...guest.drives.values()].filter(({ kind }) => kind === 'cdrom');
  const isReal = drive !== undefined && real.includes(drive);
  const isDeclared = declares(reading, 'cdrom');
  if (fromTelmate && isClone && !isDeclared) return ownDrives(reading).find((own) => real.includes(own));
  if (isReal || (!fromTelmate && (isDeclared || !drive))) return drive;
  // A real drive in the state also keeps a refresh from taking something else on ide3 for one.
  return real[0] ?? (isClone ? undefined : drive);
}

function readCdrom(reading: Reading): JsonObject[] {
  const drive = cdromOf(reading);
  const staysBlank =
    blockIn(reading.prior.cdrom)?.file_id === '' && !reading.declared?.child('cdrom')?.value('file_id');
  return drive ? [{ file_id: staysBlank ? '' : drive.volume, interface: drive.slot }] : [];
}

export function readDrives(reading: Reading): JsonObject {
  const [efi, tpm] = ['efidisk0', 'tpmstate0'].map((slot) => reading.guest.drives.get(slot));
  const efiOptions = efi && named(efi.options, { type: 'efitype', pre_enrolled_keys: 'pre-enrolled-keys' });
  // With no version PVE means v1.2, but the provider reads its own default.
  const version = reading.entries ? parseOptions(reading.entries.tpmstate0 ?? '').version : tpm?.options.version;
  return {
    disk: readDisks(reading),
    cdrom: readCdrom(reading),
    efi_disk: efi ? [{ datastore_id: efi.storage, file_format: efi.format, ...efiOptions }] : [],
    tpm_state: tpm ? [{ datastore_id: tpm.storage, version }] : [],
  };
}
