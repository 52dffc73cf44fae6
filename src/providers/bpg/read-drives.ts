import { addDrive, type GuestConfig } from '../../pve/config.ts';
import { newDrive } from '../../pve/devices.ts';
import type { Drive } from '../../pve/guest.ts';
import { GIBIBYTE } from '../../pve/size.ts';
import { busOf, isCloudInitVolume, numbersOf } from '../../pve/volumes.ts';
import { blockIn, isJsonObject, stringIn, stringsIn, textIn, type JsonObject } from '../../util/json.ts';
import { optionsFrom, sameOptions, type Part, type ValuesFrom } from '../fields.ts';
import type { Release } from '../releases.ts';
import { DISK_OPTIONS, EFI_OPTIONS, SPEED_LIMITS } from './device-fields.ts';
import { has } from './releases.ts';

/** The slot of a `cdrom` block that names none, and the one that the provider uses when there is no block. */
export const DEFAULT_CDROM_SLOT = 'ide3';
/** The volume that stands for the node's physical drive. */
export const HOST_CDROM = 'cdrom';

export const DEFAULT_CLOUD_INIT_SLOT = 'ide2';

/** Plan text hides an `interface` that stays as it is. The block's position then stands in for it. */
export function slotOfDisk(disk: JsonObject, index: number): string {
  return stringIn(disk.interface) || `disk[${index}]`;
}

/** The volume that a disk block names, if it has one yet. */
export function volumeOfDisk({ datastore_id: storage, path_in_datastore: name }: JsonObject): string | undefined {
  if (!name || typeof name !== 'string') return undefined;
  return storage && typeof storage === 'string' ? `${storage}:${name}` : name;
}

export const bytesOf = ({ size }: JsonObject): number | undefined =>
  typeof size === 'number' ? size * GIBIBYTE : undefined;

/** State keeps a blank entry in the place of a disk that has gone from the VM. */
export const isBlankDisk = (disk: JsonObject): boolean => disk.interface === null || disk.interface === '';

export const slotOfCdrom = (block: JsonObject | undefined): string => textIn(block?.interface) ?? DEFAULT_CDROM_SLOT;

/** Of a slot that only a boot order names. An IDE slot there is taken to be a template's CD drive. */
export const mayHoldDisk = (slot: string): boolean => (busOf(slot) ?? 'ide') !== 'ide';

/** Why a release never sends a disk's option for a disk in this slot, new or not. */
export function whyDiskOptionIsDropped(slot: string, name: unknown): string | undefined {
  if (name === 'ssd' && slot.startsWith('virtio')) return 'a VirtIO disk cannot be marked as an SSD';
  if (name === 'iothread' && /^(ide|sata)/.test(slot)) return 'an IDE or SATA disk cannot have an I/O thread';
  return undefined;
}

export function driveOfDisk(disk: JsonObject, index: number): Drive {
  const volume = volumeOfDisk(disk);
  const options = { ...optionsFrom(disk, DISK_OPTIONS), ...optionsFrom(blockIn(disk.speed) ?? {}, SPEED_LIMITS) };
  // State has false for an option that the bus lacks.
  for (const name in options)
    if (options[name] === '0' && whyDiskOptionIsDropped(slotOfDisk(disk, index), name)) delete options[name];
  const [storage, format] = [textIn(disk.datastore_id), textIn(disk.file_format)];
  const kind = volume?.startsWith('/') ? 'host' : 'disk';
  return newDrive('vm', {
    slot: slotOfDisk(disk, index),
    kind,
    storage,
    volume,
    format,
    bytes: bytesOf(disk),
    options,
    path: ['disk', index],
  });
}

/** The provider reads whatever is in the slot as the CD drive's file. */
export function driveOfCdrom(slot: string, volume: string): Drive {
  const kind = isCloudInitVolume(volume) ? 'cloudinit' : numbersOf(volume).disk === undefined ? 'cdrom' : 'disk';
  return newDrive('vm', { slot, kind, volume, path: ['cdrom', 0] });
}

export function readDrives(release: Release, vm: JsonObject, config: GuestConfig, from: ValuesFrom): void {
  const add = (drive: Drive): unknown => config.entries.has(drive.slot) || config.entries.set(drive.slot, drive);
  if (Array.isArray(vm.disk)) {
    vm.disk.forEach((disk, index) => isJsonObject(disk) && !isBlankDisk(disk) && add(driveOfDisk(disk, index)));
  }
  const [cdrom, cloudInit] = [blockIn(vm.cdrom), blockIn(vm.initialization)];
  // The provider reads a blank storage where PVE has cloud-init settings but no drive.
  if (cloudInit && cloudInit.datastore_id !== '' && cloudInit.datastore_id !== null) {
    // Plan text hides the interface. It cannot be the default one if the refresh found a CD there.
    const isElsewhere =
      cloudInit.interface === undefined &&
      slotOfCdrom(cdrom) === DEFAULT_CLOUD_INIT_SLOT &&
      !isCloudInitVolume(textIn(cdrom?.file_id) ?? '');
    const slot = textIn(cloudInit.interface) ?? (isElsewhere ? 'initialization[0]' : DEFAULT_CLOUD_INIT_SLOT);
    const [storage, format] = [textIn(cloudInit.datastore_id), textIn(cloudInit.file_format)];
    const volume =
      cdrom && slotOfCdrom(cdrom) === slot && isCloudInitVolume(textIn(cdrom.file_id) ?? '')
        ? textIn(cdrom.file_id)
        : undefined;
    add(newDrive('vm', { slot, kind: 'cloudinit', storage, format, volume, path: ['initialization', 0] }));
  }
  // A block in state means a drive, whatever its `enabled` says.
  if (cdrom) add(driveOfCdrom(slotOfCdrom(cdrom), textIn(cdrom.file_id) ?? HOST_CDROM));
  // A refresh hides the disks that state lacks, and only the boot order gives them away.
  if (from === 'stored' && has(release, 'guardsBootDisk'))
    for (const slot of stringsIn(vm.boot_order).filter(mayHoldDisk)) add(newDrive('vm', { slot, kind: 'disk' }));
}

export const FIRMWARE = [
  { name: 'efi_disk', slot: 'efidisk0', kind: 'efi', options: EFI_OPTIONS },
  { name: 'tpm_state', slot: 'tpmstate0', kind: 'tpm', options: sameOptions('version') },
] as const;

export const FIRMWARE_PARTS = FIRMWARE.map(({ name, slot, kind, options }): Part => ({
  attributes: [name],
  keys: slot,
  read(vm, config) {
    const block = blockIn(vm[name]);
    if (!block) return;
    const [storage, format] = [stringIn(block.datastore_id), textIn(block.file_format)];
    addDrive(config, { slot, kind, storage, format, options: optionsFrom(block, options), path: [name, 0] });
  },
}));
