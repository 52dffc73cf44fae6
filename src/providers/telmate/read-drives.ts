import { addDrive, driveAt, type GuestConfig } from '../../pve/config.ts';
import { compareDevices } from '../../pve/diff.ts';
import type { RawOptions, Scalar } from '../../pve/options.ts';
import { GIBIBYTE, parseSize } from '../../pve/size.ts';
import { BUSES, busOf, isCloudInitVolume, numbersOf } from '../../pve/volumes.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import { blockIn, isZero, numberIn, objectsIn, textIn, type Json, type JsonObject } from '../../util/json.ts';
import { once } from '../../util/memo.ts';
import { namedFields, optionsFrom, plainText, type ValuesFrom } from '../fields.ts';
import type { Release } from '../releases.ts';
import { CLOUD_INIT_ATTRIBUTES, DISK_OPTIONS, EFI_OPTIONS, fitsBus } from './device-fields.ts';
import { has } from './releases.ts';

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

export const bootDevicesOf = ({ boot, bootdisk }: JsonObject): string[] =>
  `${textIn(boot)};${textIn(bootdisk)}`.split(/[=;,]/).filter((device) => busOf(device));

/** 2.x numbered a disk by its position, so a boot device with that number tells its bus. */
export function bootSlotAt(vm: JsonObject, position: number): string | undefined {
  return bootDevicesOf(vm).find((device) => device === `${busOf(device)}${position}`);
}

/** Reads `disk`, `disks` and the attributes that stand for one drive. A state that was edited by hand may mix them. */
export function readDrives(release: Release, vm: JsonObject, config: GuestConfig, from: ValuesFrom): void {
  const entries = has(release, 'ignoresDiskBlocks') ? [] : objectsIn(vm.disk);
  const slotOf = from === 'planned' && has(release, 'numbersDisksByPosition') ? writtenSlot : slotOfEntry;
  for (const [position, entry] of entries.entries()) {
    const slot = busOf(textIn(entry.slot) ?? '') ? (entry.slot as string) : slotOf(entry, position);
    readEntry(entry, isRelabelled(entry) ? (bootSlotAt(vm, position) ?? slot) : slot, ['disk', position], config);
  }
  if (from === 'stored' && has(release, 'misreadsListedSlots')) forgetCopiesOfSata2(config);
  readTree(vm, config);
  if (entries.length === 0 && has(release, 'readsFlatDevices')) readFlatDisk(vm, config);
  readIdeAttributes(release, vm, config);
}

/** These entries say nothing of their own slots, which may or may not hold a drive. */
function forgetCopiesOfSata2(config: GuestConfig): void {
  for (const slot of config.entries.has('sata2') ? ['sata3', 'sata4', 'sata5'] : []) {
    const copy = driveAt(config, slot);
    if (copy && !compareDevices(slot, driveAt(config, 'sata2'), copy))
      addDrive(config, { slot, path: copy.path, kind: 'ignored' });
  }
}

function readEntry(entry: JsonObject, slot: string, path: AttributePath, config: GuestConfig): void {
  const volume = textIn(entry.volume);
  const type = isRelabelled(entry) ? 'disk' : entry.type;
  if (type === 'ignore') addDrive(config, { slot, path, kind: 'ignored' });
  else if (type === 'cloudinit' || isCloudInitVolume(volume ?? '')) {
    addDrive(config, { slot, path, kind: 'cloudinit', storage: textIn(entry.storage), volume });
  } else if (type === 'cdrom' || entry.media === 'cdrom') {
    addDrive(config, {
      slot,
      path,
      kind: 'cdrom',
      volume: volume ?? mediumOf(entry),
      format: volume && textIn(entry.format),
    });
  } else if (entry.passthrough === true || volume?.startsWith('/')) {
    addDrive(config, {
      slot,
      path,
      kind: 'host',
      volume: textIn(entry.disk_file) ?? volume,
      options: optionsOf(entry, slot),
    });
  } else readDisk(entry, slot, path, config);
}

function readDisk(disk: JsonObject, slot: string, path: AttributePath, config: GuestConfig): void {
  const size = plainText(disk.size);
  addDrive(config, {
    slot,
    path,
    kind: 'disk',
    storage: textIn(disk.storage),
    volume: textIn(disk.volume),
    format: textIn(disk.format),
    bytes: size && size !== '0' ? parseSize(size, 'G') : undefined,
    options: optionsOf(disk, slot),
  });
}

function mediumOf(cdrom: JsonObject): string {
  return textIn(cdrom.iso) ?? (cdrom.passthrough === true ? 'cdrom' : 'none');
}

const diskOptions = once(() =>
  namedFields(DISK_OPTIONS).map(({ names, option = '' }) => ({
    newest: names.at(-1) ?? '',
    oldest: names[0] ?? '',
    option,
  })),
);

function optionsOf(disk: JsonObject, slot: string): RawOptions {
  // Only 2.x stored a `volume`, so a false beside one is a 0 that was retyped by hand. Its entries have no slot name.
  const isFrom2x = 'volume' in disk;
  const isNewSyntax = !isFrom2x && (busOf(textIn(disk.slot) ?? '') !== undefined || !('type' in disk));
  // Unlike PVE, 3.x does not replicate a disk unless it is told to.
  const options: Record<string, Scalar> = isNewSyntax && typeof disk.replicate !== 'number' ? { replicate: false } : {};
  for (const { newest, oldest, option } of diskOptions()) {
    const value = newest === oldest ? disk[newest] : (disk[newest] ?? disk[oldest]);
    // 2.x never sends the number 0, so `backup = 0` leaves backups on. False is sent.
    if (value === undefined || typeof value === 'object' || value === 0 || value === '') continue;
    if ((isFrom2x && option === 'replicate') || (!isNewSyntax && option === 'cache' && value === 'none')) continue;
    if (typeof value !== 'boolean') options[option] = value;
    else if (option === 'discard') options[option] = value ? 'on' : undefined;
    else if (fitsBus(option, slot)) options[option] = value;
  }
  return options;
}

function readTree(vm: JsonObject, config: GuestConfig): void {
  const tree = blockIn(vm.disks);
  if (!tree) return;
  for (const bus of BUSES) {
    const slots = blockIn(tree[bus]);
    for (const slot in slots) {
      const kinds = blockIn(slots[slot]);
      if (kinds) readTreeSlot(kinds, slot, ['disks', 0, bus, 0, slot, 0], config);
    }
  }
}

function readTreeSlot(kinds: JsonObject, slot: string, path: AttributePath, config: GuestConfig): void {
  const [disk, cdrom, cloudinit, host] = [kinds.disk, kinds.cdrom, kinds.cloudinit, kinds.passthrough].map(blockIn);
  if (kinds.ignore === true) addDrive(config, { slot, path, kind: 'ignored' });
  else if (disk) readDisk(disk, slot, [...path, 'disk', 0], config);
  else if (cdrom) addDrive(config, { slot, path: [...path, 'cdrom', 0], kind: 'cdrom', volume: mediumOf(cdrom) });
  else if (cloudinit) {
    addDrive(config, { slot, path: [...path, 'cloudinit', 0], kind: 'cloudinit', storage: textIn(cloudinit.storage) });
  } else if (host) {
    const options = optionsOf(host, slot);
    addDrive(config, { slot, path: [...path, 'passthrough', 0], kind: 'host', volume: textIn(host.file), options });
  }
}

function readFlatDisk(vm: JsonObject, config: GuestConfig): void {
  const storage = textIn(vm.storage);
  if (!storage) return;
  const bus = textIn(vm.storage_type) ?? (CLOUD_INIT_ATTRIBUTES.some((name) => vm[name]) ? 'scsi' : 'virtio');
  const gibibytes = numberIn(vm.disk_gb);
  const bytes = gibibytes ? gibibytes * GIBIBYTE : undefined;
  addDrive(config, { slot: `${bus}0`, path: ['disk_gb'], kind: 'disk', storage, bytes });
}

/** 2.x puts either on ide2. The one release that has these and `disks` always fills ide2, and puts cloud-init on ide3. */
function readIdeAttributes(release: Release, vm: JsonObject, config: GuestConfig): void {
  const hasBoth = has(release, 'ignoresDiskBlocks');
  const volume = textIn(vm.iso) ?? (hasBoth && vm.disks !== undefined ? 'none' : undefined);
  if (volume) addDrive(config, { slot: 'ide2', path: ['iso'], kind: 'cdrom', volume });
  const storage = textIn(vm.cloudinit_cdrom_storage);
  if (storage)
    addDrive(config, {
      slot: hasBoth ? 'ide3' : 'ide2',
      path: ['cloudinit_cdrom_storage'],
      kind: 'cloudinit',
      storage,
    });
}

export function readFirmwareDrives(vm: JsonObject, config: GuestConfig): void {
  const [efi, tpm] = [blockIn(vm.efidisk), blockIn(vm.tpm_state)];
  if (efi) {
    const [storage, format, options] = [textIn(efi.storage), textIn(efi.format), optionsFrom(efi, EFI_OPTIONS)];
    addDrive(config, { slot: 'efidisk0', path: ['efidisk', 0], kind: 'efi', storage, format, options });
  }
  if (tpm) {
    const options = { version: textIn(tpm.version) ?? 'v2.0' };
    addDrive(config, { slot: 'tpmstate0', path: ['tpm_state', 0], kind: 'tpm', storage: textIn(tpm.storage), options });
  }
}

/** The paths of the `cdrom` blocks in a `disks` tree that set nothing. */
export function emptyCdromsIn(disks: Json | undefined): AttributePath[] {
  const paths: AttributePath[] = [];
  const tree = blockIn(disks);
  for (const bus of BUSES) {
    const slots = blockIn(tree?.[bus]);
    for (const slot in slots) {
      const cdrom = blockIn(blockIn(slots[slot])?.cdrom);
      if (cdrom && !cdrom.iso && (cdrom.passthrough ?? null) === null)
        paths.push(['disks', 0, bus, 0, slot, 0, 'cdrom', 0]);
    }
  }
  return paths;
}
