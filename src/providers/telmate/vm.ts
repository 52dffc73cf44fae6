import type { JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import { setSetting } from '../../pve/settings.ts';
import { readCpu, readNics, readPci, readSerialPorts, readUsb } from './devices.ts';
import { readDrives, readFirmwareDrives } from './drives.ts';
import { CLOUD_INIT_ATTRIBUTES, STARTUP_OPTIONS } from './names.ts';
import { PLACEMENT, plainSetting, type Part } from './part.ts';
import { blockIn, nonZero, numberIn, renamed, scalarIn, textIn } from './values.ts';

const SAME_NAME = [
  'agent',
  'args',
  'bios',
  'boot',
  'bootdisk',
  'ciupgrade',
  'hotplug',
  'kvm',
  'machine',
  'name',
  'protection',
  'scsihw',
  'tablet',
  'tags',
];

export const DRIVES: Part = {
  attributes: ['disk', 'disks', 'iso', 'cloudinit_cdrom_storage', 'disk_gb', 'storage', 'storage_type'],
  read: (vm, guest) => readDrives(vm, guest),
};

export const NICS: Part = { attributes: ['network', 'nic', 'bridge', 'vlan', 'mac'], read: readNics };

export const CPU: Part = { attributes: ['cpu', 'cpu_type', 'cores', 'sockets', 'vcpus', 'numa'], read: readCpu };

export const FIRMWARE: Part = { attributes: ['efidisk', 'tpm_state'], read: readFirmwareDrives };

export const VM_PARTS: readonly Part[] = [
  ...PLACEMENT,
  ...[...SAME_NAME, ...CLOUD_INIT_ATTRIBUTES].map((name) => plainSetting(name)),
  plainSetting('qemu_os', 'ostype'),
  DRIVES,
  NICS,
  CPU,
  FIRMWARE,
  { attributes: ['usb', 'usbs'], read: readUsb },
  { attributes: ['hostpci', 'pci', 'pcis'], read: readPci },
  { attributes: ['serial'], read: readSerialPorts },
  { attributes: ['memory', 'balloon'], read: readMemory },
  { attributes: ['startup', 'startup_shutdown'], read: readStartup },
  { attributes: ['vm_state', 'power_state'], read: readPowerState },
  { attributes: ['vga'], read: (vm, guest) => readBlock(vm, guest, 'vga', 'vga', { type: 'type', memory: 'memory' }) },
  { attributes: ['rng'], read: readRng },
  { attributes: ['smbios'], read: readSmbios },
  {
    attributes: ['desc', 'description'],
    read: (vm, guest) => setSetting(guest, 'description', textIn(vm.desc) ?? textIn(vm.description)),
  },
  {
    attributes: ['onboot', 'start_at_node_boot'],
    read: (vm, guest) => setSetting(guest, 'onboot', vm.start_at_node_boot === true || vm.onboot === true),
  },
];

function readMemory(vm: JsonObject, guest: Guest): void {
  setSetting(guest, 'memory', nonZero(vm.memory));
  // 0 turns the balloon off from 3.0.1-rc4, which brought `ciupgrade`. Until then it is not sent.
  setSetting(guest, 'balloon', 'ciupgrade' in vm ? scalarIn(vm.balloon) : nonZero(vm.balloon));
}

function readStartup(vm: JsonObject, guest: Guest): void {
  const options = Object.entries(renamed(blockIn(vm.startup_shutdown) ?? {}, STARTUP_OPTIONS));
  const given = options.filter(([, value]) => typeof value === 'number' && value >= 0);
  setSetting(guest, 'startup', given.length > 0 ? Object.fromEntries(given) : textIn(vm.startup));
}

function readPowerState(vm: JsonObject, guest: Guest): void {
  const state = textIn(vm.power_state) ?? textIn(vm.vm_state);
  if (state === 'running' || state === 'stopped') guest.running = state === 'running';
}

function readBlock(vm: JsonObject, guest: Guest, name: string, key: string, options: Record<string, string>): void {
  const block = blockIn(vm[name]);
  if (block) setSetting(guest, key, renamed(block, options));
}

function readRng(vm: JsonObject, guest: Guest): void {
  const rng = blockIn(vm.rng);
  if (!rng) return;
  const source = textIn(rng.source) ?? '/dev/urandom';
  setSetting(guest, 'rng0', { source, max_bytes: numberIn(rng.limit), period: nonZero(rng.period) });
}

function readSmbios(vm: JsonObject, guest: Guest): void {
  const fields = Object.entries(blockIn(vm.smbios) ?? {}).map(([name, value]) => [name, textIn(value)] as const);
  setSetting(guest, 'smbios1', Object.fromEntries(fields));
}
