import type { Drive, Guest } from '../../pve/guest.ts';
import { GIBIBYTE } from '../../pve/size.ts';
import { busOf, compareSlots } from '../../pve/volumes.ts';
import { blockIn, blocksIn, stringIn, type JsonObject } from '../../util/json.ts';
import { optionNames } from '../fields.ts';
import type { Refresh } from '../refresh.ts';
import { SPEED_LIMITS } from './device-fields.ts';
import { DEFAULT_CDROM_SLOT } from './read-drives.ts';
import { isClone } from './read.ts';
import { has } from './releases.ts';
import { declares, isFromTelmate } from './stored-common.ts';

export const wholeGibibytes = (bytes: number): number => Math.floor(bytes / GIBIBYTE);

/** Every disk of a guest: first those in `listed`, in that order. A refresh keeps the order, and hides what is left out. */
export function disksInOrder(guest: Guest, listed: readonly unknown[]): Drive[] {
  const rank = ({ slot }: Drive): number => (listed.includes(slot) ? listed.indexOf(slot) : listed.length);
  return [...guest.drives.values()]
    .filter(({ slot, kind }) => busOf(slot) && (kind === 'disk' || kind === 'host'))
    .sort((a, b) => rank(a) - rank(b) || compareSlots(a.slot, b.slot));
}

function disks(refresh: Refresh): JsonObject[] {
  const [sites, earlier] = [refresh.declared?.children('disk') ?? [], blocksIn(refresh.prior.disk)];
  const listed = [...sites.map((site) => site.value('interface')), ...earlier.map((disk) => disk.interface)];
  return disksInOrder(refresh.guest, listed).map((drive) => {
    const { slot, storage, volume = '', format, bytes = 0 } = drive;
    const [declared, prior] = [sites[listed.indexOf(slot)], earlier.find((disk) => disk.interface === slot)];
    const options = refresh.driveOptions(drive);
    // A limit of 0 that PVE spells out still gives a block.
    const hasLimit = Object.values(optionNames(SPEED_LIMITS)).some((limit) => limit in options);
    return refresh.device('disk', options, {
      interface: slot,
      size: wholeGibibytes(bytes) || prior?.size,
      file_format: format,
      path_in_datastore: storage ? volume.slice(storage.length + 1) : volume,
      speed: hasLimit ? [refresh.device('disk.speed', options)] : [],
      file_id: prior?.file_id,
      import_from: refresh.kept('disk.import_from', { declared, prior }),
    });
  });
}

/** The drives that Telmate gave a clone beyond its template's. A new clone gets them only if they are declared. */
function ownDrives(refresh: Refresh): Drive[] {
  const template = isFromTelmate(refresh) ? refresh.template : undefined;
  return [...refresh.guest.drives.values()].filter(
    ({ slot, kind }) => template && template.drives.get(slot)?.kind !== kind,
  );
}

export function blocksBeyondTemplate(refresh: Refresh): string[] {
  const types: Partial<Record<Drive['kind'], string>> = { cdrom: 'cdrom', efi: 'efi_disk', tpm: 'tpm_state' };
  return ownDrives(refresh).flatMap(({ kind }) => types[kind] ?? []);
}

/** The drive that a refresh takes for the CD drive: whatever is on the slot that the state names, or else on ide3. */
function cdromOf(refresh: Refresh): Drive | undefined {
  const { guest, declared, prior } = refresh;
  const [cloned, fromTelmate] = [isClone(prior), isFromTelmate(refresh)];
  const written = declared?.child('cdrom')?.value('interface');
  const slot = written === undefined ? blockIn(prior.cdrom)?.interface : written;
  const drive =
    guest.drives.get(stringIn(slot) ?? DEFAULT_CDROM_SLOT) ??
    (cloned ? undefined : guest.drives.get(DEFAULT_CDROM_SLOT));
  const real = [...guest.drives.values()].filter(({ kind }) => kind === 'cdrom');
  const isReal = drive !== undefined && real.includes(drive);
  const isDeclared = declares(refresh, 'cdrom');
  if (fromTelmate && cloned && !isDeclared) return ownDrives(refresh).find((own) => real.includes(own));
  if (isReal || (!fromTelmate && !refresh.isFirst && (isDeclared || !drive))) return drive;
  // A real drive in the state also keeps a refresh from taking something else on ide3 for one.
  return real[0] ?? (cloned ? undefined : refresh.isFirst ? guest.drives.get(DEFAULT_CDROM_SLOT) : drive);
}

function cdrom(refresh: Refresh): JsonObject[] {
  const { prior, declared, release } = refresh;
  const drive = cdromOf(refresh);
  const staysBlank = blockIn(prior.cdrom)?.file_id === '' && !declared?.child('cdrom')?.value('file_id');
  const enabled = has(release, 'heedsCdromEnabled') && blockIn(prior.cdrom)?.enabled !== false;
  return drive ? [{ file_id: staysBlank ? '' : drive.volume, interface: drive.slot, enabled }] : [];
}

export function storedDrives(refresh: Refresh): JsonObject {
  const single = (type: string, drive: Drive | undefined): JsonObject[] =>
    drive ? [refresh.device(type, refresh.driveOptions(drive), { file_format: drive.format })] : [];
  return {
    disk: disks(refresh),
    cdrom: cdrom(refresh),
    efi_disk: single('efi_disk', refresh.guest.drives.get('efidisk0')),
    tpm_state: single('tpm_state', refresh.guest.drives.get('tpmstate0')),
  };
}
