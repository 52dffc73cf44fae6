import { stringsIn } from '../../util/json.ts';
import { joinedBy, NON_ZERO, orElse } from '../codecs.ts';
import { sameOptions, withOptions, type FieldTable, type Sent } from '../fields.ts';

export const DISK_OPTIONS: FieldTable<never> = {
  ...sameOptions('aio backup cache discard iothread replicate serial ssd'),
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

export const EFI_OPTIONS = withOptions({ type: 'efitype', pre_enrolled_keys: 'pre-enrolled-keys' });

const NIC_OPTIONS = { ...sameOptions('bridge firewall mtu'), ...withOptions({ rate_limit: 'rate', vlan_id: 'tag' }) };
export const VM_NIC_OPTIONS = {
  ...NIC_OPTIONS,
  ...sameOptions('queues trunks'),
  disconnected: { option: 'link_down' },
};
export const CONTAINER_NIC_OPTIONS = {
  ...NIC_OPTIONS,
  name: { option: 'name' },
  host_managed: { option: 'host-managed', codec: NON_ZERO },
};

export const ADDRESSES = withOptions({
  'ipv4.address': 'ip',
  'ipv4.gateway': 'gw',
  'ipv6.address': 'ip6',
  'ipv6.gateway': 'gw6',
});

export const VOLUME_OPTIONS: FieldTable<never> = {
  ...sameOptions('acl quota replicate'),
  mount_options: {
    option: 'mountoptions',
    codec: { ...joinedBy(';'), toPve: (list) => stringsIn(list).sort().join(';') },
  },
};
export const MOUNT_OPTIONS = {
  ...VOLUME_OPTIONS,
  ...sameOptions('backup shared'),
  ...withOptions({ path: 'mp', read_only: 'ro' }),
};

/** Blocks that each become one of PVE's numbered settings: by their `device`, or else by position. */
export interface NumberedBlocks {
  prefix: string;
  options: FieldTable<never>;
  sent?: Sent;
}

export const VM_DEVICES: Record<string, NumberedBlocks> = {
  audio_device: { prefix: 'audio', options: sameOptions('device driver') },
  hostpci: {
    prefix: 'hostpci',
    options: {
      ...withOptions({ id: 'host', rom_file: 'romfile', xvga: 'x-vga' }),
      ...sameOptions('mapping mdev pcie'),
      rombar: { option: 'rombar', codec: orElse('0') },
    },
  },
  numa: { prefix: 'numa', options: sameOptions('cpus hostnodes memory policy') },
  serial_device: { prefix: 'serial', options: { device: { codec: orElse('socket') } } },
  usb: { prefix: 'usb', options: sameOptions('host mapping usb3') },
  virtiofs: {
    prefix: 'virtiofs',
    options: withOptions({
      mapping: 'dirid',
      cache: 'cache',
      direct_io: 'direct-io',
      expose_acl: 'expose-acl',
      expose_xattr: 'expose-xattr',
    }),
  },
};

export const CONTAINER_DEVICES: Record<string, NumberedBlocks> = {
  device_passthrough: {
    prefix: 'dev',
    options: {
      ...sameOptions('path mode'),
      ...sameOptions('gid uid', { codec: NON_ZERO }),
      deny_write: { option: 'deny-write' },
    },
    sent: 'unless-empty',
  },
};

export const WATCHDOG_OPTIONS = sameOptions('model action');

export const VGA_OPTIONS: FieldTable<never> = {
  ...sameOptions('type clipboard'),
  memory: { option: 'memory', default: 16, codec: NON_ZERO },
};
