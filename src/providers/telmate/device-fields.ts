import type { Options } from '../../pve/guest.ts';
import { busOf } from '../../pve/volumes.ts';
import { NON_NEGATIVE, NON_ZERO, orElse, POSITIVE, truncated } from '../codecs.ts';
import { namedFields, sameOptions, withOptions, type FieldTable } from '../fields.ts';
import type { TelmateBehaviour } from './releases.ts';

type Table = FieldTable<TelmateBehaviour>;

export const VM_TYPE = 'proxmox_vm_qemu';
export const CONTAINER_TYPE = 'proxmox_lxc';
export const DISK_TYPE = 'proxmox_lxc_disk';
export const GUEST_TYPES: readonly string[] = [VM_TYPE, CONTAINER_TYPE];

const in3x = (name: string): Table[string]['renamed'] => ({ hasDiskTree: name });

const limits = (unit: string, old: string, name: string): Table => ({
  [`${unit}_${old}`]: { option: `${unit}_${old}`, renamed: in3x(`${unit}_${name}_concurrent`) },
  [`${unit}_${old}_max`]: { option: `${unit}_${old}_max`, renamed: in3x(`${unit}_${name}_burst`) },
});

/** Limits on reads and writes together. 3.x has only one for each direction. */
export const TOTAL_LIMITS = ['mbps', 'iops', 'iops_max', 'iops_max_length'];

/** The options of a disk, in the list and in the tree. */
export const DISK_OPTIONS: Table = {
  aio: { option: 'aio', renamed: in3x('asyncio') },
  ...sameOptions('cache discard'),
  backup: { option: 'backup', default: true },
  ssd: { option: 'ssd', renamed: in3x('emulatessd') },
  iothread: { option: 'iothread' },
  replicate: { option: 'replicate', absent: true },
  ...sameOptions('serial wwn'),
  readonly: { option: 'ro' },
  ...limits('mbps', 'rd', 'r'),
  ...limits('mbps', 'wr', 'wr'),
  ...limits('iops', 'rd', 'r'),
  ...limits('iops', 'wr', 'wr'),
  iops_rd_max_length: { option: 'iops_rd_max_length', renamed: in3x('iops_r_burst_length') },
  iops_wr_max_length: { option: 'iops_wr_max_length', renamed: in3x('iops_wr_burst_length') },
  ...sameOptions(TOTAL_LIMITS.join(' ')),
};

/** The same by generation: a disk's option in 2.x, in 3.x and in PVE. */
export const DRIVE_OPTIONS = namedFields(DISK_OPTIONS).map(({ names, option: pve = '' }) => ({
  v2: pve === 'ro' ? undefined : names[0],
  v3: TOTAL_LIMITS.includes(pve) ? undefined : names.at(-1),
  pve,
}));

/** Whether 3.x sends an option, by PVE's name, for a disk in this slot. */
export function fitsBus(option: string, slot: string): boolean {
  if (option === 'ssd') return busOf(slot) !== 'virtio';
  return (option !== 'iothread' && option !== 'ro') || busOf(slot) === 'scsi' || busOf(slot) === 'virtio';
}

export const NIC_OPTIONS: Table = {
  bridge: { option: 'bridge', default: 'nat', absent: '' },
  tag: { option: 'tag', codec: NON_NEGATIVE },
  ...sameOptions('firewall link_down mtu', { codec: NON_ZERO }),
  ...sameOptions('queues rate', { codec: POSITIVE }),
};

/** The attributes of `pci` and `pcis`. PVE wants the device first. */
export const PCI_OPTIONS: Table = {
  raw_id: { option: 'host', bare: true },
  mapping_id: { option: 'mapping' },
  pcie: { option: 'pcie', codec: NON_ZERO },
  primary_gpu: { option: 'x-vga', codec: NON_ZERO },
  rombar: { option: 'rombar', default: true, codec: { toPve: (value) => (value === false ? '0' : '') } },
  mdev: { option: 'mdev' },
  vendor_id: { option: 'vendor-id' },
  device_id: { option: 'device-id' },
  sub_vendor_id: { option: 'sub-vendor-id' },
  sub_device_id: { option: 'sub-device-id' },
};

/** An omitted `rombar` is sent as 0, although PVE's default is 1. */
export const HOSTPCI_OPTIONS: Table = {
  host: { option: 'host', bare: true },
  pcie: { option: 'pcie', codec: NON_ZERO },
  rombar: { option: 'rombar', codec: { toPve: (value) => (value ? '' : '0') } },
};

export const USB_OPTIONS: Table = {
  '{host,device_id,port_id}': { option: 'host' },
  mapping_id: { option: 'mapping' },
  usb3: { option: 'usb3', codec: NON_ZERO },
};

export const STARTUP_OPTIONS: Table = withOptions({ order: 'order', startup_delay: 'up', shutdown_timeout: 'down' });

export const SMBIOS_OPTIONS: Table = {
  ...sameOptions('family manufacturer product serial sku version'),
  uuid: { option: 'uuid', computed: true },
};

export const EFI_OPTIONS: Table = {
  efitype: { option: 'efitype', default: '4m', absent: '2m', codec: orElse('4m') },
  pre_enrolled_keys: { option: 'pre-enrolled-keys' },
};

/** No release sends a container's option that is false, 0 or "". */
export const MOUNT_OPTIONS: Table = sameOptions('mp acl backup quota replicate ro shared', { codec: NON_ZERO });

export const CONTAINER_NIC_OPTIONS: Table = {
  ...sameOptions('name bridge ip gw ip6 gw6 mtu firewall', { codec: NON_ZERO }),
  rate: { option: 'rate', codec: truncated(NON_ZERO) },
  ...sameOptions('tag trunks', { codec: NON_ZERO, computed: true }),
  type: { option: 'type', codec: NON_ZERO, computed: true, absent: 'veth' },
};

/** The attributes of `cpu.flags`, and PVE's name for each. The provider misspells `pdpe1gb`. */
export const CPU_FLAGS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    'aes amd_no_ssb amd_ssbd hv_evmcs hv_tlbflush ibpb md_clear pbpe1gb pcid spec_ctrl ssbd virt_ssbd'
      .split(' ')
      .map((name) => [name, name.replaceAll('_', '-')]),
  ),
  pbpe1gb: 'pdpe1gb',
};

/** The `cpu` block, or the older attributes that it replaces. */
export const CPU_ATTRIBUTES = ['cpu', 'cpu_type', 'cores', 'sockets', 'vcpus', 'numa'];

export const IPCONFIGS: readonly string[] = Array.from({ length: 16 }, (_, number) => `ipconfig${number}`);

/** The order in which 3.x reads these back. It compares `ipconfigN` as text. */
export const IPCONFIG_ORDER = ['ip', 'gw', 'ip6', 'gw6'];
export const CICUSTOM_ORDER = ['meta', 'network', 'user', 'vendor'];

export function inOrder(options: Options, order: readonly string[]): string {
  return order
    .filter((name) => options[name])
    .map((name) => `${name}=${options[name]}`)
    .join(',');
}

/** The attributes that reach a guest only through its cloud-init drive. PVE's keys have the same names. */
export const CLOUD_INIT_ATTRIBUTES: readonly string[] = [
  ...['cicustom', 'cipassword', 'ciuser', 'nameserver', 'searchdomain', 'sshkeys'],
  ...IPCONFIGS,
];
