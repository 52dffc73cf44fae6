import { oncePerValue } from '../../util/memo.ts';
import { NON_NEGATIVE, NON_ZERO, orElse } from '../codecs.ts';
import {
  Fields,
  plainText,
  sameKeys,
  sameOptions,
  within,
  type Codec,
  type Field,
  type FieldTable,
  type Sent,
} from '../fields.ts';
import type { Release } from '../releases.ts';
import {
  CLOUD_INIT_ATTRIBUTES,
  CONTAINER_NIC_OPTIONS,
  CONTAINER_TYPE,
  CPU_FLAGS,
  DISK_OPTIONS,
  EFI_OPTIONS,
  HOSTPCI_OPTIONS,
  MOUNT_OPTIONS,
  NIC_OPTIONS,
  PCI_OPTIONS,
  SMBIOS_OPTIONS,
  STARTUP_OPTIONS,
  USB_OPTIONS,
} from './device-fields.ts';
import { containerParts, vmParts } from './read.ts';
import { has, type TelmateBehaviour } from './releases.ts';

type Table = FieldTable<TelmateBehaviour>;
type Has = (behaviour: TelmateBehaviour) => boolean;

export const DEFAULT_DESCRIPTION = 'Managed by Terraform.';

const FLAG: Field<never> = { zero: '0' };
const KEPT: Field<never> = { sent: 'unless-empty' };

const cpuFlag = (flag: string): Codec => ({
  toPve: (value) => ({ on: `+${flag}`, off: `-${flag}` })[plainText(value).toLowerCase()] ?? '',
  fromPve: (flags) =>
    ({ '+': 'on', '-': 'off' })[flags.split(';').find((each) => each.slice(1) === flag)?.[0] ?? ''] ?? '',
});

/** What VMs and containers spell alike. */
const common = (has: Has): Table => ({
  '{id,current_node}': { role: 'read-only' },
  vmid: { role: 'create', computed: true },
  'timeouts.*': { role: 'provider' },
  target_node: { key: 'node' },
  ...sameKeys('pool hastate hagroup'),
  tags: { key: 'tags', computed: true, sent: has('comparesTagsAsText') ? 'unless-empty' : 'always' },
  protection: { key: 'protection', ...FLAG },
});

function vmSettings(has: Has): Table {
  const restarts = has('listsRestarts');
  const cpuRestarts = has('listsCpuRestarts');
  const cpuSent: Sent = has('sendsCpuChangesOnly') ? 'if-changed' : 'always';
  const cleared: Sent = has('sendsEmptyValues') ? 'or-delete' : 'unless-empty';
  const removed: Sent = has('deletesUnsetValues') ? 'or-delete' : 'unless-empty';
  const inCpuBlock: Field<never> = { codec: NON_ZERO, sent: has('hasCpuBlock') ? 'or-delete' : 'never' };
  return {
    ...sameKeys('name args', KEPT),
    desc: { key: 'description', renamed: { namesDescription: 'description' }, sent: cleared },
    ...sameKeys('bios hotplug machine', { ...KEPT, restarts }),
    ...sameKeys('boot scsihw', { ...KEPT, restarts, computed: true }),
    bootdisk: { key: 'bootdisk', restarts, computed: true, sent: has('hasDiskTree') ? 'never' : 'unless-empty' },
    qemu_os: { key: 'ostype', restarts, sent: has('sendsOsType') ? 'unless-empty' : 'never' },
    agent: { key: 'agent', restarts, ...(has('keepsAgent') ? { ...KEPT, codec: NON_ZERO } : FLAG) },
    kvm: { key: 'kvm', ...FLAG, restarts },
    tablet: { key: 'tablet', ...FLAG },
    onboot: { key: 'onboot', ...FLAG, renamed: { hasStartupBlock: 'start_at_node_boot' } },
    startup: { key: 'startup', sent: has('hasStartupBlock') ? 'or-delete' : 'unless-empty' },
    ...within('startup_shutdown', STARTUP_OPTIONS, { key: 'startup', codec: NON_NEGATIVE, default: -1 }),
    vm_state: { key: 'status', renamed: { namesPowerState: 'power_state' } },
    target_nodes: { key: 'node' },

    memory: { key: 'memory', ...KEPT, codec: NON_ZERO, restarts: restarts && 'memory' },
    balloon: { key: 'balloon', restarts, ...(has('sendsEmptyValues') ? FLAG : { codec: NON_ZERO, sent: removed }) },
    cpu: {
      ...{ key: 'cpu', option: 'cputype', bare: true, codec: orElse('host'), restarts: cpuRestarts },
      renamed: { namesCpuType: 'cpu_type', hasCpuBlock: 'cpu.type' },
    },
    ...Object.fromEntries(
      Object.entries(CPU_FLAGS).map(([name, flag]) => [
        `cpu.flags.${name}`,
        { key: 'cpu', option: 'flags', codec: cpuFlag(flag), restarts: cpuRestarts },
      ]),
    ),
    cores: {
      key: 'cores',
      codec: NON_ZERO,
      zero: '1',
      sent: cpuSent,
      renamed: { hasCpuBlock: 'cpu.cores' },
      restarts: cpuRestarts && 'cpu',
    },
    sockets: {
      key: 'sockets',
      codec: NON_ZERO,
      zero: '1',
      sent: cpuSent,
      renamed: { hasCpuBlock: 'cpu.sockets' },
      restarts: cpuRestarts && 'cpu',
    },
    vcpus: {
      ...{ key: 'vcpus', codec: NON_ZERO, renamed: { hasCpuBlock: 'cpu.vcores' }, restarts: cpuRestarts && 'cpu' },
      sent: has('sendsEmptyValues') ? 'or-delete' : removed,
    },
    numa: { key: 'numa', ...FLAG, sent: cpuSent, renamed: { hasCpuBlock: 'cpu.numa' }, restarts: cpuRestarts },
    'cpu.limit': { key: 'cpulimit', ...inCpuBlock },
    'cpu.units': { key: 'cpuunits', ...inCpuBlock },
    'cpu.affinity': { key: 'affinity', ...inCpuBlock },

    ...sameKeys(CLOUD_INIT_ATTRIBUTES.join(' '), { sent: cleared, restarts: true }),
    ...sameKeys('nameserver searchdomain', { sent: cleared, restarts: true, computed: true }),
    sshkeys: { key: 'sshkeys', sent: cleared, restarts },
    ciupgrade: { key: 'ciupgrade', ...FLAG },

    ...within(
      'vga',
      { type: { option: 'type' }, memory: { option: 'memory', codec: NON_ZERO } },
      { key: 'vga', sent: removed, restarts, unread: true },
    ),
    ...within(
      'rng',
      { source: { option: 'source' }, limit: { option: 'max_bytes' }, period: { option: 'period', codec: NON_ZERO } },
      { key: 'rng0', sent: 'or-delete' },
    ),
    ...within('smbios', SMBIOS_OPTIONS, { key: 'smbios1', restarts }),
  };
}

function vmDevices(has: Has): Table {
  const restarts = has('listsRestarts');
  const drive: Table = {
    ...DISK_OPTIONS,
    ...sameOptions('size storage format'),
    '{iso,passthrough,file,disk_file}': { option: 'volume' },
    '{id,linked_disk_id}': { role: 'read-only' },
  };
  const byPosition = has('numbersDisksByPosition');
  const computed = has('hasOldDiskBlock');
  return {
    ...within('{disk,disks.*.*.*}', drive),
    'disks.*.*.ignore': { identifies: true },
    'disk.slot': { identifies: !computed, computed },
    'disk.type': { identifies: true, restarts: byPosition && 'disk' },
    'disk.passthrough': { option: 'volume', identifies: true },
    'disk.import_from': { role: 'outside' },
    iso: { option: 'volume' },
    cloudinit_cdrom_storage: { option: 'storage' },
    '{disk_gb,storage,storage_type,nic,bridge,vlan,mac}': {},
    ...within('efidisk', { ...EFI_OPTIONS, format: { option: 'format' } }, { computed: true }),
    'efidisk.storage': { option: 'storage' },
    ...within('tpm_state', sameOptions('storage version')),

    ...within('network', NIC_OPTIONS),
    'network.id': { identifies: true },
    'network.model': { option: 'model', restarts: restarts && 'network' },
    'network.macaddr': { option: 'mac', computed: true, restarts: restarts && 'network' },
    ...within('serial', { id: { identifies: true }, type: {} }, { restarts }),
    ...within('usb', { ...USB_OPTIONS, id: { identifies: true } }, { restarts }),
    ...within('hostpci', HOSTPCI_OPTIONS, { restarts }),
    ...within('usbs.*.*', USB_OPTIONS),
    ...within('{pci,pcis.*.*}', { ...PCI_OPTIONS, id: { identifies: true } }),
    ...within('disk', { '{volume,file}': { option: 'volume' }, '{media,storage_type}': {} }, { computed }),
    ...(computed && { 'disk.format': { option: 'format', computed } }),
    ...(byPosition && within('disk', sameOptions('cache discard iothread size ssd'), { restarts: true })),
    'network.queues': { option: 'queues', computed: true, restarts: restarts && 'network' },
    'network.rate': { option: 'rate', computed: true },
  };
}

const vmOthers = (has: Has): Table => ({
  '{default_ipv4_address,default_ipv6_address,linked_vmid,reboot_required,ssh_host,ssh_port}': { role: 'read-only' },
  '{unused_disk,unused_disk.*}': { role: 'read-only' },
  '{clone,clone_id,full_clone,pxe,ssh_user,os_network_config,force_recreate_on_change_of}': { role: 'create' },
  '{additional_wait,agent_timeout,ci_wait,clone_wait,guest_agent_ready_timeout}': { role: 'provider' },
  '{automatic_reboot,automatic_reboot_severity,force_create,oncreate,preprovision}': { role: 'provider' },
  '{define_connection_info,skip_ipv4,skip_ipv6,ssh_forward_ip,ssh_private_key}': { role: 'provider' },
  os_type: { role: 'provider', restarts: has('listsRestarts') },
});

const container = (has: Has): Table => ({
  ...sameKeys('arch cmode'),
  ...sameKeys('console cpulimit cpuunits memory onboot swap tty', FLAG),
  ...sameKeys('description hookscript hostname nameserver searchdomain startup', KEPT),
  ...sameKeys('cores template', { ...KEPT, codec: NON_ZERO }),
  ...sameKeys('ostype tags', { ...KEPT, computed: true }),
  unprivileged: { key: 'unprivileged', sent: 'never' },
  ...(has('tracksNode') && { target_node: { key: 'node', sent: 'never' } }),
  ...within('features', sameOptions('fuse keyctl mknod mount nesting'), { key: 'features', codec: NON_ZERO, ...KEPT }),
  ...within('{rootfs,mountpoint}', {
    ...MOUNT_OPTIONS,
    ...sameOptions('size storage'),
    '{volume,file}': { option: 'volume', computed: true },
    slot: { identifies: true },
    // A new key detaches the volume, and attaches it again.
    key: { identifies: true, role: 'action' },
  }),
  ...within('network', { ...CONTAINER_NIC_OPTIONS, ...sameOptions('tag trunks type', { computed: true }) }),
  'network.hwaddr': { option: 'mac', computed: true },
  '{network.id,unused}': { role: 'read-only' },
  start: { role: 'action' },
  '{clone,clone_storage,full,ostemplate,password,ssh_public_keys}': { role: 'create' },
  '{bwlimit,force,ignore_unpack_errors,lock,restore,unique}': { role: 'outside' },
});

const tablesOf = oncePerValue((version: string) => {
  const release: Release = { provider: 'telmate', version };
  const is: Has = (behaviour) => has(release, behaviour);
  const vm = { ...common(is), ...vmSettings(is), ...vmDevices(is), ...vmOthers(is) };
  return oncePerValue((type: string) =>
    type === CONTAINER_TYPE
      ? new Fields('container', { ...common(is), ...container(is) }, containerParts(release))
      : new Fields('vm', vm, vmParts(release)),
  );
});

export const telmateFields = (type: string, { version }: Release): Fields => tablesOf(version)(type);
