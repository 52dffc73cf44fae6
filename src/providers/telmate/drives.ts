import type { AttributePath } from '../../util/attribute-path.ts';
import { objectsIn, type JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import { setDrive } from '../../pve/devices.ts';
import type { RawOptions, Scalar } from '../../pve/options.ts';
import { GIBIBYTE, parseSize } from '../../pve/size.ts';
import { BUSES, busOf, isCloudInitVolume, numbersOf } from '../../pve/volumes.ts';
import { CLOUD_INIT_ATTRIBUTES, DRIVE_OPTIONS } from './names.ts';
import { blockIn, isZero, nonZero, numberIn, scalarIn, textIn } from './values.ts';

/** The slot that 2.x writes a `disk` block to: its bus, and its position among all the blocks. `slot` plays no part. */
export function writtenSlot(entry: JsonObject, position: number): string {
  return `${textIn(entry.type) ?? ''}${position}`;
}

/** The slot of a `disk` entry in state. A 2.x `slot` is PVE's only if the entry was read from PVE, and so has a volume. */
export function slotOfEntry(entry: JsonObject, position: number): string {
  if (typeof entry.slot === 'string' && !/^\d*$/.test(entry.slot)) return entry.slot;
  const wasRead = textIn(entry.volume) !== undefined && !isZero(entry.slot);
  return writtenSlot(entry, wasRead ? Number(entry.slot) : position);
}

/** An entry that was edited by hand may have any `type` and `slot`, but its volume is still the one that PVE named. */
export function isRelabelled({ type, volume }: JsonObject): boolean {
  return (type === 'cloudinit' || type === 'cdrom') && numbersOf(textIn(volume) ?? '').disk !== undefined;
}

/** 2.x numbered a disk by its position, so a boot device with that number tells its bus. */
export function bootSlotAt(vm: JsonObject, position: number): string | undefined {
  const devices = `${textIn(vm.boot)};${textIn(vm.bootdisk)}`.split(/[=;,]/);
  return devices.find((device) => busOf(device) && device === `${busOf(device)}${position}`);
}

/** Reads `disk`, `disks` and the attributes that stand for one drive, of whichever release. */
export function readDrives(vm: JsonObject, guest: Guest, slotOf = slotOfEntry): void {
  const entries = objectsIn(vm.disk);
  for (const [position, entry] of entries.entries()) {
    const slot = busOf(textIn(entry.slot) ?? '') ? (entry.slot as string) : slotOf(entry, position);
    readEntry(entry, isRelabelled(entry) ? (bootSlotAt(vm, position) ?? slot) : slot, ['disk', position], guest);
  }
  readTree(vm, guest);
  if (entries.length === 0) readFlatDisk(vm, guest);
  readIdeAttributes(vm, guest);
}

function readEntry(entry: JsonObject, slot: string, path: AttributePath, guest: Guest): void {
  const volume = textIn(entry.volume);
  const type = isRelabelled(entry) ? 'disk' : entry.type;
  if (type === 'ignore') setDrive(guest, { slot, path, kind: 'ignored' });
  else if (type === 'cloudinit' || isCloudInitVolume(volume ?? '')) {
    setDrive(guest, { slot, path, kind: 'cloudinit', storage: textIn(entry.storage), volume });
  } else if (type === 'cdrom' || entry.media === 'cdrom') {
    setDrive(guest, { slot, path, kind: 'cdrom', volume: volume ?? mediumOf(entry) });
  } else if (entry.passthrough === true || volume?.startsWith('/')) {
    setDrive(guest, {
      slot,
      path,
      kind: 'host',
      volume: textIn(entry.disk_file) ?? volume,
      options: optionsOf(entry, slot),
    });
  } else readDisk(entry, slot, path, guest);
}

function readDisk(disk: JsonObject, slot: string, path: AttributePath, guest: Guest): void {
  const size = nonZero(disk.size);
  setDrive(guest, {
    slot,
    path,
    kind: 'disk',
    storage: textIn(disk.storage),
    volume: textIn(disk.volume),
    format: textIn(disk.format),
    bytes: size === undefined ? undefined : parseSize(String(size), 'G'),
    options: optionsOf(disk, slot),
  });
}

function mediumOf(cdrom: JsonObject): string {
  return textIn(cdrom.iso) ?? (cdrom.passthrough === true ? 'cdrom' : 'none');
}

function optionsOf(disk: JsonObject, slot: string): RawOptions {
  // Unlike PVE, 3.x does not replicate a disk unless it is told to. A 2.x entry has no slot name.
  // Only 2.x stored a `volume`, so a false beside one is a 0 that was retyped by hand.
  const isFrom2x = 'volume' in disk;
  const isNewSyntax = !isFrom2x && (busOf(textIn(disk.slot) ?? '') !== undefined || !('type' in disk));
  const options: Record<string, Scalar> = isNewSyntax && typeof disk.replicate !== 'number' ? { replicate: false } : {};
  for (const { v2, v3, pve, buses } of DRIVE_OPTIONS) {
    const value = (v3 && scalarIn(disk[v3])) ?? (v2 && scalarIn(disk[v2]));
    // 2.x never sends the number 0, so `backup = 0` leaves backups on. False is sent.
    if (value === undefined || value === 0 || value === '' || (isFrom2x && pve === 'replicate')) continue;
    if (typeof value !== 'boolean') options[pve] = value;
    else if (pve === 'discard') options[pve] = value ? 'on' : 'ignore';
    else if (!buses || buses.includes(busOf(slot) ?? '')) options[pve] = value;
  }
  return options;
}

function readTree(vm: JsonObject, guest: Guest): void {
  const tree = blockIn(vm.disks);
  if (!tree) return;
  for (const bus of BUSES) {
    const slots = blockIn(tree[bus]);
    for (const slot in slots) {
      const kinds = blockIn(slots[slot]);
      if (kinds) readTreeSlot(kinds, slot, ['disks', 0, bus, 0, slot, 0], guest);
    }
  }
}

function readTreeSlot(kinds: JsonObject, slot: string, path: AttributePath, guest: Guest): void {
  const [disk, cdrom, cloudinit, host] = [kinds.disk, kinds.cdrom, kinds.cloudinit, kinds.passthrough].map(blockIn);
  if (kinds.ignore === true) setDrive(guest, { slot, path, kind: 'ignored' });
  else if (disk) readDisk(disk, slot, [...path, 'disk', 0], guest);
  else if (cdrom) setDrive(guest, { slot, path: [...path, 'cdrom', 0], kind: 'cdrom', volume: mediumOf(cdrom) });
  else if (cloudinit) {
    setDrive(guest, { slot, path: [...path, 'cloudinit', 0], kind: 'cloudinit', storage: textIn(cloudinit.storage) });
  } else if (host) {
    const options = optionsOf(host, slot);
    setDrive(guest, { slot, path: [...path, 'passthrough', 0], kind: 'host', volume: textIn(host.file), options });
  }
}

/** Releases from 2.9.12, which brought `hostpci`, keep the flat disk and NIC attributes but ignore them. */
export function readsFlatDevices(vm: JsonObject): boolean {
  return !('hostpci' in vm);
}

function readFlatDisk(vm: JsonObject, guest: Guest): void {
  const storage = textIn(vm.storage);
  if (!storage || !readsFlatDevices(vm)) return;
  const bus = textIn(vm.storage_type) ?? (CLOUD_INIT_ATTRIBUTES.some((name) => vm[name]) ? 'scsi' : 'virtio');
  const gibibytes = numberIn(vm.disk_gb);
  const bytes = gibibytes ? gibibytes * GIBIBYTE : undefined;
  setDrive(guest, { slot: `${bus}0`, path: ['disk_gb'], kind: 'disk', storage, bytes });
}

/** 2.x puts either on ide2. 3.0.1-rc1, the only release with these and `disks`, puts cloud-init on ide3. */
function readIdeAttributes(vm: JsonObject, guest: Guest): void {
  const image = textIn(vm.iso);
  if (image) setDrive(guest, { slot: 'ide2', path: ['iso'], kind: 'cdrom', volume: image });
  const storage = textIn(vm.cloudinit_cdrom_storage);
  const slot = 'disks' in vm ? 'ide3' : 'ide2';
  if (storage) setDrive(guest, { slot, path: ['cloudinit_cdrom_storage'], kind: 'cloudinit', storage });
}

export function readFirmwareDrives(vm: JsonObject, guest: Guest): void {
  const efi = blockIn(vm.efidisk);
  if (efi) {
    const options = { efitype: textIn(efi.efitype) ?? '4m', 'pre-enrolled-keys': scalarIn(efi.pre_enrolled_keys) };
    const [storage, format] = [textIn(efi.storage), textIn(efi.format)];
    setDrive(guest, { slot: 'efidisk0', path: ['efidisk', 0], kind: 'efi', storage, format, options });
  }
  const tpm = blockIn(vm.tpm_state);
  if (tpm) {
    const options = { version: textIn(tpm.version) ?? 'v2.0' };
    setDrive(guest, { slot: 'tpmstate0', path: ['tpm_state', 0], kind: 'tpm', storage: textIn(tpm.storage), options });
  }
}
