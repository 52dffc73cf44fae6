import { stringsIn } from '../../util/json.ts';
import { joinedBy, NON_ZERO, orElse, sameWhen } from '../codecs.ts';
import { sameOptions, withOptions, type Field, type FieldTable, type Sent } from '../fields.ts';

export const DISK_OPTIONS: FieldTable<never> = {
  aio: { option: 'aio', default: 'io_uring' },
  backup: { option: 'backup', default: true },
  cache: { option: 'cache', default: 'none' },
  discard: { option: 'discard', default: 'ignore' },
  iothread: { option: 'iothread' },
  replicate: { option: 'replicate', default: true },
  ...sameOptions('serial ssd'),
  queues: { option: 'queues', codec: NON_ZERO },
};

export const SPEED_LIMITS: FieldTable<never> = withOptions(
  {
    iops_read: 'iops_rd',
    iops_read_burstable: 'iops_rd_max',
    iops_write: 'iops_wr',
    iops_write_burstable: 'iops_wr_max',
    read: 'mbps_rd',
    read_burstable: 'mbps_rd_max',
    write: 'mbps_wr',
    write_burstable: 'mbps_wr_max',
  },
  { codec: NON_ZERO },
);

export const EFI_OPTIONS: FieldTable<never> = {
  type: { option: 'efitype', default: '2m' },
  pre_enrolled_keys: { option: 'pre-enrolled-keys' },
};

const NIC_OPTIONS: FieldTable<never> = {
  bridge: { option: 'bridge', default: 'vmbr0', absent: '' },
  ...withOptions({ firewall: 'firewall', mtu: 'mtu', rate_limit: 'rate', vlan_id: 'tag' }),
};
export const VM_NIC_OPTIONS = {
  ...NIC_OPTIONS,
  ...sameOptions('queues trunks'),
  disconnected: { option: 'link_down' },
};
export const CONTAINER_NIC_OPTIONS = {
  name: { option: 'name' },
  ...NIC_OPTIONS,
  host_managed: { option: 'host-managed', codec: NON_ZERO },
};

export const ADDRESSES = withOptions({
  'ipv4.address': 'ip',
  'ipv4.gateway': 'gw',
  'ipv6.address': 'ip6',
  'ipv6.gateway': 'gw6',
});

export const sameElements: Field['same'] = (declared, stored) =>
  stringsIn(declared).sort().join('\n') === stringsIn(stored).sort().join('\n');

/** The attributes that name a snippet, and the option of `cicustom` for each. */
export const DATA_FILES = Object.fromEntries(
  ['user', 'network', 'vendor', 'meta'].map((kind) => [`${kind}_data_file_id`, kind]),
);

export const VOLUME_OPTIONS: FieldTable<never> = {
  ...sameOptions('acl quota replicate'),
  mount_options: {
    option: 'mountoptions',
    codec: { ...joinedBy(';'), toPve: (list) => stringsIn(list).sort().join(';') },
  },
};
export const MOUNT_OPTIONS = {
  path: { option: 'mp', same: sameWhen((path) => path.replace(/^\//, '')) },
  ...VOLUME_OPTIONS,
  replicate: { option: 'replicate', default: true },
  ...withOptions({ backup: 'backup', read_only: 'ro', shared: 'shared' }),
};

/** Blocks that each become one of PVE's numbered settings: by their `device`, or else by position. */
export interface NumberedBlocks {
  prefix: string;
  options: FieldTable<never>;
  sent?: Sent;
}

export const VM_DEVICES: Record<string, NumberedBlocks> = {
  serial_device: { prefix: 'serial', options: { device: { default: 'socket', codec: orElse('socket') } } },
  usb: { prefix: 'usb', options: sameOptions('host mapping usb3') },
  hostpci: {
    prefix: 'hostpci',
    options: {
      ...withOptions({ id: 'host', mapping: 'mapping', mdev: 'mdev', pcie: 'pcie' }),
      rombar: { option: 'rombar', codec: orElse('0') },
      ...withOptions({ rom_file: 'romfile', xvga: 'x-vga' }),
    },
  },
  numa: {
    prefix: 'numa',
    options: { ...sameOptions('cpus hostnodes memory'), policy: { option: 'policy', default: 'preferred' } },
  },
  virtiofs: {
    prefix: 'virtiofs',
    options: {
      mapping: { option: 'dirid' },
      cache: { option: 'cache', default: 'auto' },
      ...withOptions({ direct_io: 'direct-io', expose_acl: 'expose-acl', expose_xattr: 'expose-xattr' }),
    },
  },
  audio_device: {
    prefix: 'audio',
    options: { device: { option: 'device', default: 'intel-hda' }, driver: { option: 'driver', default: 'spice' } },
  },
};

export const CONTAINER_DEVICES: Record<string, NumberedBlocks> = {
  device_passthrough: {
    prefix: 'dev',
    options: {
      path: { option: 'path' },
      mode: { option: 'mode', default: '0660' },
      ...sameOptions('uid gid', { codec: NON_ZERO }),
      deny_write: { option: 'deny-write' },
    },
    sent: 'unless-empty',
  },
};

export const WATCHDOG_OPTIONS = {
  model: { option: 'model', default: 'i6300esb' },
  action: { option: 'action', default: 'none' },
};

export const VGA_OPTIONS: FieldTable<never> = {
  type: { option: 'type', default: 'std' },
  memory: { option: 'memory', default: 16, absent: 16, codec: NON_ZERO },
  clipboard: { option: 'clipboard' },
};
