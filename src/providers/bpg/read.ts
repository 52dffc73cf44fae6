import { addDrive, addNic, addSetting, type GuestConfig } from '../../pve/config.ts';
import { parseSize } from '../../pve/size.ts';
import { storageOf } from '../../pve/volumes.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import { blockIn, blocksIn, stringIn, textIn, type JsonObject } from '../../util/json.ts';
import { joinFields, namedFields, optionsFrom, type FieldTable, type Part, type Sent } from '../fields.ts';
import type { Release } from '../releases.ts';
import {
  ADDRESSES,
  CONTAINER_DEVICES,
  CONTAINER_NIC_OPTIONS,
  MOUNT_OPTIONS,
  VGA_OPTIONS,
  VM_DEVICES,
  VM_NIC_OPTIONS,
  VOLUME_OPTIONS,
  WATCHDOG_OPTIONS,
  type NumberedBlocks,
} from './device-fields.ts';
import { bytesOf, FIRMWARE_PARTS, readDrives } from './read-drives.ts';
import { has } from './releases.ts';

// The parts of a guest that the table alone cannot read: devices that blocks number, and blocks with a switch.

export const isClone = (values: JsonObject): boolean => blockIn(values.clone) !== undefined;

function numberedParts(devices: Record<string, NumberedBlocks>): Part[] {
  return Object.entries(devices).map(([name, { prefix, options, sent = 'or-delete' }]) => ({
    ...{ attributes: [name], keys: new RegExp(`^${prefix}\\d+$`), sent },
    read(values, config) {
      blocksIn(values[name]).forEach((block, index) => {
        const key = 'device' in options ? undefined : textIn(block.device);
        if (block.enabled !== false)
          addSetting(config, key ?? prefix + index, joinFields(block, namedFields(options)), [name, index]);
      });
    },
  }));
}

export const addressBlocks = ({ initialization }: JsonObject): JsonObject[] =>
  blocksIn(blockIn(initialization)?.ip_config);
const addressPath = (index: number): AttributePath => ['initialization', 0, 'ip_config', index];

function readAddresses(vm: JsonObject, config: GuestConfig): void {
  addressBlocks(vm).forEach((block, index) =>
    addSetting(config, `ipconfig${index}`, joinFields(block, namedFields(ADDRESSES)), addressPath(index)),
  );
}

function readVmNics(vm: JsonObject, config: GuestConfig): void {
  blocksIn(vm.network_device).forEach((nic, number) => {
    const [model, mac, options] = [stringIn(nic.model), stringIn(nic.mac_address), optionsFrom(nic, VM_NIC_OPTIONS)];
    if (nic.enabled !== false) addNic(config, { number, model, mac, options, path: ['network_device', number] });
  });
}

/** A block that `enabled = false` turns into `off`. */
function switched(name: string, table: FieldTable, off: string, sent: Sent): Part {
  return {
    ...{ attributes: [name], keys: name, sent },
    read(values, config) {
      const block = blockIn(values[name]) ?? {};
      if (values[name] !== undefined)
        addSetting(config, name, block.enabled === false ? off : joinFields(block, namedFields(table)));
    },
  };
}

export const vmParts = (release: Release): Part[] => [
  {
    attributes: ['disk', 'cdrom', 'initialization'],
    keys: /^((ide|sata|scsi|virtio)\d+|disk\[\d+\])$/,
    read: (vm, config, from) => readDrives(release, vm, config, from),
  },
  ...FIRMWARE_PARTS,
  { attributes: ['network_device'], keys: /^net\d+$/, sent: 'or-delete', read: readVmNics },
  { attributes: ['initialization'], keys: /^ipconfig\d+$/, sent: 'unless-empty', read: readAddresses },
  switched('vga', VGA_OPTIONS, 'type=none', has(release, 'leavesRemovedVga') ? 'unless-empty' : 'always'),
  switched('watchdog', WATCHDOG_OPTIONS, '', 'or-delete'),
  ...numberedParts(VM_DEVICES),
];

function readRootDisk({ disk }: JsonObject, config: GuestConfig): void {
  for (const block of blocksIn(disk)) {
    const [storage, volume] = [stringIn(block.datastore_id), textIn(block.path_in_datastore)];
    const options = optionsFrom(block, VOLUME_OPTIONS);
    addDrive(config, {
      slot: 'rootfs',
      kind: 'disk',
      storage,
      volume,
      bytes: bytesOf(block),
      options,
      path: ['disk', 0],
    });
  }
}

function readMountPoints(container: JsonObject, config: GuestConfig): void {
  blocksIn(container.mount_point).forEach((mount, index) => {
    // `volume` is a folder of the node, a volume, or the storage on which to make one.
    const source = stringIn(mount.volume) ?? '';
    const [isFolder, storage] = [source.startsWith('/'), storageOf(source)];
    addDrive(config, {
      slot: `mp${index}`,
      kind: isFolder ? 'host' : 'disk',
      storage: isFolder ? undefined : (storage ?? (source || undefined)),
      volume: isFolder || storage ? source : undefined,
      bytes: parseSize(stringIn(mount.size) ?? ''),
      options: optionsFrom(mount, MOUNT_OPTIONS),
      path: ['mount_point', index],
    });
  });
}

/** A container's addresses belong to its NICs. */
function readContainerNics(container: JsonObject, config: GuestConfig): void {
  const addresses = addressBlocks(container);
  blocksIn(container.network_interface).forEach((nic, number) => {
    if (nic.enabled === false) return;
    const options = { ...optionsFrom(nic, CONTAINER_NIC_OPTIONS), ...optionsFrom(addresses[number] ?? {}, ADDRESSES) };
    addNic(config, { number, mac: stringIn(nic.mac_address), options, path: ['network_interface', number] });
    config.paths.set(`net${number}`, addressPath(number));
  });
}

export const CONTAINER_PARTS: readonly Part[] = [
  { attributes: ['disk'], keys: 'rootfs', read: readRootDisk },
  { attributes: ['mount_point'], keys: /^mp\d+$/, read: readMountPoints },
  { attributes: ['network_interface', 'initialization'], keys: /^net\d+$/, sent: 'or-delete', read: readContainerNics },
  ...numberedParts(CONTAINER_DEVICES),
];
