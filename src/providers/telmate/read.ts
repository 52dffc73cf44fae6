import { addDrive, addNic, addSetting, type GuestConfig } from '../../pve/config.ts';
import type { Scalar } from '../../pve/options.ts';
import { parseSize } from '../../pve/size.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import { blockIn, isZero, numberIn, objectsIn, stringsIn, textIn, type JsonObject } from '../../util/json.ts';
import { joinFields, namedFields, optionsFrom, type Part, type Sent, type ValuesFrom } from '../fields.ts';
import type { Release } from '../releases.ts';
import {
  CONTAINER_NIC_OPTIONS,
  HOSTPCI_OPTIONS,
  MOUNT_OPTIONS,
  NIC_OPTIONS,
  PCI_OPTIONS,
  SMBIOS_OPTIONS,
  USB_OPTIONS,
} from './device-fields.ts';
import { readDrives, readFirmwareDrives } from './read-drives.ts';
import { has, type TelmateBehaviour } from './releases.ts';

// The parts of a guest that the table alone cannot read: devices that blocks number, and the node.

/** Older releases leave `vmid` unset, and have the number only in the resource's id: `pve1/qemu/100`. */
export function vmidOf(values: JsonObject): number | undefined {
  return Number(values.vmid || /\/(\d+)$/.exec(textIn(values.id) ?? '')?.[1]) || undefined;
}

/** A guest stays on its node if `target_nodes` allows that one. */
function readNode(values: JsonObject, config: GuestConfig): void {
  const current = textIn(values.current_node) ?? textIn(values.id)?.split('/')[0];
  const allowed = stringsIn(values.target_nodes);
  const stays = allowed.length === 0 || allowed.includes(current ?? '');
  addSetting(config, 'node', textIn(values.target_node) ?? (stays ? current : allowed[0]) ?? '');
}

/** Without an `id`, a block's position is its number. */
const numberOf = (block: JsonObject, position: number): number => numberIn(block.id) ?? position;

function readNics(release: Release, vm: JsonObject, config: GuestConfig, from: ValuesFrom): void {
  // "nat" stood for "no bridge".
  const bridgeOf = (name: Scalar): Scalar => (name === 'nat' && !has(release, 'numbersDevices') ? undefined : name);
  const blocks = objectsIn(vm.network);
  for (const [position, nic] of blocks.entries()) {
    const options: Record<string, Scalar> = optionsFrom(nic, NIC_OPTIONS);
    options.bridge = bridgeOf(options.bridge);
    if (from === 'stored' && has(release, 'mistakesRateUnit') && options.rate)
      options.rate = Number(options.rate) / 1e6;
    const [model, mac] = [textIn(nic.model), textIn(nic.macaddr)];
    addNic(config, { number: numberOf(nic, position), path: ['network', position], model, mac, options });
  }
  if (blocks.length === 0 && textIn(vm.nic) && has(release, 'readsFlatDevices')) {
    const options = { bridge: bridgeOf(textIn(vm.bridge)), tag: Math.max(numberIn(vm.vlan) ?? 0, 0) };
    addNic(config, { number: 0, path: ['nic'], model: textIn(vm.nic), mac: textIn(vm.mac), options });
  }
}

type Device = [number: number, block: JsonObject, path: AttributePath];

/** The blocks of a list, or the filled slots of a tree: `usb0 { device { … } }` gives 0 and the inner block. */
function devicesIn(vm: JsonObject, name: string, isTree = false): Device[] {
  if (isZero(vm[name])) return [];
  if (!isTree)
    return objectsIn(vm[name]).map((block, position) => [numberOf(block, position), block, [name, position]]);
  return Object.entries(blockIn(vm[name]) ?? {}).flatMap(([slot, kinds]): Device[] => {
    const device = Object.values(blockIn(kinds) ?? {})
      .map(blockIn)
      .find(Boolean);
    return device ? [[Number(slot.replace(/^\D+/, '')), device, [name, 0, slot, 0]]] : [];
  });
}

function readUsb(vm: JsonObject, config: GuestConfig): void {
  for (const [number, usb, path] of [...devicesIn(vm, 'usbs', true), ...devicesIn(vm, 'usb')]) {
    const text = joinFields(usb, namedFields(USB_OPTIONS));
    addSetting(config, `usb${number}`, /^(host|mapping)=/.test(text) ? text : `spice${text && ','}${text}`, path);
  }
}

function readPci(vm: JsonObject, config: GuestConfig): void {
  for (const [number, pci, path] of [
    ...devicesIn(vm, 'pcis', true),
    ...devicesIn(vm, 'pci'),
    ...devicesIn(vm, 'hostpci'),
  ]) {
    const table = path[0] === 'hostpci' ? HOSTPCI_OPTIONS : PCI_OPTIONS;
    addSetting(config, `hostpci${number}`, joinFields(pci, namedFields(table)), path);
  }
}

function readSerialPorts(vm: JsonObject, config: GuestConfig): void {
  for (const [number, port, path] of devicesIn(vm, 'serial'))
    addSetting(config, `serial${number}`, textIn(port.type) ?? 'socket', path);
}

/** The provider encodes all but the UUID. */
function readSmbios(vm: JsonObject, config: GuestConfig): void {
  if (vm.smbios === undefined) return;
  const { uuid, ...texts } = optionsFrom(blockIn(vm.smbios) ?? {}, SMBIOS_OPTIONS);
  const encoded = Object.entries(texts).map(([name, text]) => `${name}=${Buffer.from(text).toString('base64')}`);
  addSetting(
    config,
    'smbios1',
    [...(uuid ? [`uuid=${uuid}`] : []), ...encoded, ...(encoded.length > 0 ? ['base64=1'] : [])].join(','),
  );
}

export function vmParts(release: Release): Part[] {
  const restarts = has(release, 'listsRestarts');
  const removedIf = (behaviour: TelmateBehaviour): Sent => (has(release, behaviour) ? 'or-delete' : 'unless-empty');
  const sent = removedIf('numbersDevices');
  return [
    {
      attributes: ['target_node', 'target_nodes'],
      keys: 'node',
      sent: has(release, 'cannotMigrate') ? 'never' : 'unless-empty',
      read: readNode,
    },
    {
      attributes: ['disk', 'disks', 'iso', 'cloudinit_cdrom_storage', 'disk_gb', 'storage', 'storage_type'],
      keys: /^(?!efidisk|tpmstate)(ide|sata|scsi|virtio|disk|cdrom|cloudinit|ignore)?\d+$/,
      restarts: has(release, 'numbersDisksByPosition') && 'disk',
      read: (vm, config, from) => readDrives(release, vm, config, from),
    },
    { attributes: ['efidisk', 'tpm_state'], keys: /^(efidisk|tpmstate)0$/, read: readFirmwareDrives },
    {
      ...{ attributes: ['network', 'nic', 'bridge', 'vlan', 'mac'], keys: /^net\d+$/, sent },
      restarts: restarts && 'network',
      read: (vm, config, from) => readNics(release, vm, config, from),
    },
    { attributes: ['usb', 'usbs'], keys: /^usb\d+$/, sent, read: readUsb },
    { attributes: ['hostpci', 'pci', 'pcis'], keys: /^hostpci\d+$/, sent, read: readPci },
    { attributes: ['serial'], keys: /^serial\d+$/, sent: removedIf('removesSerialPorts'), read: readSerialPorts },
    { attributes: ['smbios'], keys: 'smbios1', sent: 'unless-empty', read: readSmbios },
  ];
}

function readMount(mount: JsonObject, slot: string, path: AttributePath, config: GuestConfig): void {
  const [storage, size, volume] = [textIn(mount.storage), textIn(mount.size), textIn(mount.volume)];
  const options = optionsFrom(mount, MOUNT_OPTIONS);
  if (volume?.startsWith('/')) addDrive(config, { slot, path, kind: 'host', volume, options });
  else addDrive(config, { slot, path, kind: 'disk', storage, volume, bytes: parseSize(size ?? '', 'G'), options });
}

export const slotOfMount = (mount: JsonObject, position: number): string => `mp${numberIn(mount.slot) ?? position}`;

export function containerParts(release: Release): Part[] {
  return [
    {
      attributes: ['target_node'],
      keys: 'node',
      sent: has(release, 'tracksNode') ? 'never' : 'unless-empty',
      read: readNode,
    },
    {
      attributes: ['rootfs'],
      keys: 'rootfs',
      read: ({ rootfs }, config) =>
        objectsIn(rootfs).forEach((root) => readMount(root, 'rootfs', ['rootfs', 0], config)),
    },
    {
      attributes: ['mountpoint'],
      keys: /^mp\d+$/,
      read: ({ mountpoint }, config) =>
        objectsIn(mountpoint).forEach((mount, at) =>
          readMount(mount, slotOfMount(mount, at), ['mountpoint', at], config),
        ),
    },
    {
      attributes: ['network'],
      keys: /^net\d+$/,
      sent: has(release, 'removesContainerNics') ? 'or-delete' : 'unless-empty',
      // A block is written to the NIC of its position. Its `id` is only read.
      read: ({ network }, config) =>
        objectsIn(network).forEach((nic, number) => {
          const options = optionsFrom(nic, CONTAINER_NIC_OPTIONS);
          addNic(config, { number, path: ['network', number], mac: textIn(nic.hwaddr), options });
        }),
    },
  ];
}
