import { oncePerValue } from '../../util/memo.ts';
import { joinedBy, MASKED_PASSWORD, NON_NEGATIVE, NON_ZERO, orElse, sameWhen } from '../codecs.ts';
import {
  Fields,
  sameKeys,
  sameOptions,
  steering,
  within,
  withOptions,
  type Field,
  type FieldTable,
} from '../fields.ts';
import type { Release } from '../releases.ts';
import {
  ADDRESSES,
  CONTAINER_DEVICES,
  CONTAINER_NIC_OPTIONS,
  DATA_FILES,
  DISK_OPTIONS,
  EFI_OPTIONS,
  MOUNT_OPTIONS,
  sameElements,
  SPEED_LIMITS,
  VGA_OPTIONS,
  VM_DEVICES,
  VM_NIC_OPTIONS,
  VOLUME_OPTIONS,
  WATCHDOG_OPTIONS,
  type NumberedBlocks,
} from './device-fields.ts';
import { CONTAINER_PARTS, vmParts } from './read.ts';
import { has, type BpgBehaviour } from './releases.ts';
import { BPG_CONTAINER } from './values.ts';

type Table = FieldTable<BpgBehaviour>;
type Has = (behaviour: BpgBehaviour) => boolean;

const FLAG: Field<never> = { zero: '0' };
const KEPT: Field<never> = { sent: 'unless-empty' };
const CLEARED: Field<never> = { sent: 'or-delete' };
const RESTARTS: Field<never> = { restarts: true };

const numbered = (devices: Record<string, NumberedBlocks>): Table =>
  Object.assign({}, ...Object.entries(devices).map(([name, { options }]) => within(name, options, RESTARTS))) as Table;

/** Providers clear some keys with a single space, which `qm config` output loses. */
const blankIfEmpty = (text: string): string => text || ' ';

const sameIfBlank: Field['same'] = (declared) => declared === '';

/** PVE hands a MAC address in another letter case to the guest as a new NIC, so any change of it is real. */
const MAC_ADDRESS: Field<never> = { option: 'mac', role: 'outside', computed: true };

/** What VMs and containers spell alike. */
const COMMON: Table = {
  id: { role: 'read-only' },
  vm_id: { role: 'create' },
  node_name: { key: 'node' },
  description: { key: 'description', same: sameWhen((text) => text.trim().replaceAll('\r\n', '\n')) },
  tags: {
    ...{ key: 'tags', same: sameElements },
    codec: {
      fromPve: (tags) =>
        tags
          .split(';')
          .flatMap((tag) => tag.trim() || [])
          .sort(),
    },
  },
  started: {
    ...{ key: 'status', default: true },
    codec: {
      toPve: (started) => (started === null ? '' : started ? 'running' : 'stopped'),
      fromPve: (status) => status !== 'stopped',
    },
  },
  ...sameKeys('template protection', FLAG),
  hook_script_file_id: { key: 'hookscript', ...CLEARED },
  'clone.{vm_id,datastore_id,node_name}': { role: 'create' },
  'clone.full': { role: 'create', default: true },
  'clone.retries': { role: 'create', default: 1 },
  ...within('startup', withOptions({ order: 'order', up_delay: 'up', down_delay: 'down' }), {
    ...{ key: 'startup', codec: NON_NEGATIVE, default: -1 },
    ...CLEARED,
  }),
  ...steering({ 'timeout_{clone,create,migrate,move_disk,reboot,shutdown_vm,start_vm,update}': 1800 }),
  ...steering({ timeout_delete: 60, 'timeout_{start,stop_vm}': 300 }),
  'wait_for_ip.{ipv4,ipv6,enabled,disabled}': { role: 'provider' },
};

const dns = (shared: Field<never>): Table => ({
  'initialization.dns.domain': { key: 'searchdomain', codec: { fromPve: blankIfEmpty }, ...shared },
  'initialization.dns.server': {
    ...{ key: 'nameserver', ...shared, renamed: { listsDnsServers: 'initialization.dns.servers' } },
    codec: { ...joinedBy(' '), fromPve: (servers) => blankIfEmpty(servers).split(' ') },
  },
});

const vmSettings = (has: Has): Table => ({
  name: { key: 'name', ...CLEARED },
  acpi: { key: 'acpi', default: true, ...FLAG, ...RESTARTS },
  bios: { key: 'bios', default: 'seabios', ...RESTARTS },
  keyboard_layout: { key: 'keyboard', default: 'en-us', ...RESTARTS },
  kvm_arguments: { key: 'args', ...RESTARTS },
  machine: { key: 'machine', ...RESTARTS },
  tablet_device: { key: 'tablet', default: true, ...FLAG, ...RESTARTS },
  scsi_hardware: { key: 'scsihw', default: 'virtio-scsi-pci', kept: true, ...RESTARTS },
  hotplug: { key: 'hotplug', kept: true, same: sameWhen((text) => text.split(',').sort().join()), ...CLEARED },
  ...COMMON,
  '{ipv4_addresses,ipv6_addresses,mac_addresses,network_interface_names}': { role: 'read-only' },
  ...steering({ '{migrate,reboot,stop_on_destroy}': false }),
  ...steering({ '{reboot_after_update,delete_unreferenced_disks_on_destroy,purge_on_destroy}': true }),
  on_boot: { key: 'onboot', default: true, ...FLAG },
  pool_id: { key: 'pool', same: sameIfBlank },
  boot_order: { key: 'boot', option: 'order', sent: 'unless-empty', ...RESTARTS },
  ...within('agent', withOptions({ enabled: 'enabled', trim: 'fstrim_cloned_disks' }), {
    key: 'agent',
    zero: '0',
    ...RESTARTS,
  }),
  'agent.type': { key: 'agent', option: 'type', default: 'virtio', ...RESTARTS },
  'agent.timeout': { role: 'provider', default: '15m', ...RESTARTS },
  'agent.wait_for_ip.{ipv4,ipv6,enabled,disabled}': { role: 'provider', ...RESTARTS },

  'cpu.cores': { key: 'cores', default: 1, zero: '1' },
  'cpu.sockets': { key: 'sockets', default: 1, zero: '1' },
  'cpu.hotplugged': { key: 'vcpus', codec: NON_ZERO, ...CLEARED },
  'cpu.numa': { key: 'numa', ...FLAG },
  'cpu.type': { key: 'cpu', option: 'cputype', default: 'qemu64', absent: 'qemu64', codec: orElse('qemu64') },
  'cpu.flags': { key: 'cpu', option: 'flags' },
  'cpu.limit': { key: 'cpulimit', codec: NON_ZERO, ...CLEARED },
  'cpu.units': {
    ...{ key: 'cpuunits', codec: NON_ZERO, ...KEPT },
    ...(has('defaultsVmCpuUnits') && { default: has('defaultsToFewerCpuUnits') ? 100 : 1024 }),
  },
  'cpu.affinity': { key: 'affinity', ...CLEARED },
  'cpu.architecture': { key: 'arch', ...KEPT, ...(!has('leavesArchitecture') && { default: 'x86_64', kept: true }) },
  'memory.dedicated': { key: 'memory', default: 512, absent: 0, zero: '512', codec: NON_ZERO },
  'memory.floating': { key: 'balloon', codec: orElse('0') },
  'memory.hugepages': { key: 'hugepages', ...CLEARED },
  'memory.keep_hugepages': { key: 'keephugepages', codec: NON_ZERO, ...CLEARED },
  'memory.shared': { key: 'ivshmem', option: 'size', codec: NON_ZERO, ...KEPT },
  'operating_system.type': { key: 'ostype', default: 'other', zero: 'other', ...RESTARTS },
});

const DATASTORE: Field<never> = { option: 'storage', default: 'local-lvm' };

const vmDevices = (has: Has): Table => ({
  ...within('disk', {
    interface: { identifies: true },
    datastore_id: DATASTORE,
    size: { option: 'size' },
    ...withOptions({ file_format: 'format', path_in_datastore: 'volume' }, { computed: true }),
    ...DISK_OPTIONS,
    ...within('speed', SPEED_LIMITS),
    file_id: { role: 'create' },
    import_from: { option: 'volume' },
  }),
  ...within('cdrom', { enabled: {}, file_id: { option: 'volume' }, interface: { identifies: true, default: 'ide3' } }),
  ...within(
    'efi_disk',
    { datastore_id: DATASTORE, file_format: { option: 'format', computed: true }, ...EFI_OPTIONS },
    RESTARTS,
  ),
  // With no version PVE means v1.2, but the provider reads its own default.
  ...within('tpm_state', { datastore_id: DATASTORE, version: { option: 'version', default: 'v2.0' } }, RESTARTS),
  ...within(
    'network_device',
    {
      model: { option: 'model', default: 'virtio' },
      ...VM_NIC_OPTIONS,
      mac_address: MAC_ADDRESS,
      enabled: { identifies: true, default: true },
    },
    { restarts: !has('hotplugs') },
  ),
  '{hostpci,numa}.device': { identifies: true, ...RESTARTS },
  ...numbered(VM_DEVICES),
  'audio_device.enabled': { identifies: true, default: true, ...RESTARTS },
  ...within(
    'amd_sev',
    {
      type: { option: 'type', default: 'std' },
      allow_smt: { option: 'allow-smt', default: true, absent: false },
      ...withOptions({ kernel_hashes: 'kernel-hashes', no_debug: 'no-debug', no_key_sharing: 'no-key-sharing' }),
    },
    { key: 'amd-sev', ...KEPT, ...RESTARTS },
  ),
  ...within(
    'rng',
    { ...sameOptions('source'), ...sameOptions('max_bytes period', { absent: 0, codec: NON_ZERO }) },
    { key: 'rng0', ...KEPT, ...RESTARTS },
  ),
  ...within('watchdog', { enabled: {}, ...WATCHDOG_OPTIONS }, { key: 'watchdog', ...RESTARTS }),
  ...within('vga', VGA_OPTIONS, { key: 'vga', ...RESTARTS }),
  'vga.enabled': {
    key: 'vga',
    option: 'type',
    default: true,
    codec: { fromPve: (type) => type !== 'none' },
    ...RESTARTS,
  },
  ...within('smbios', sameOptions('family manufacturer product serial sku version'), { key: 'smbios1', ...CLEARED }),
  'smbios.uuid': { key: 'smbios1', option: 'uuid', computed: true },
});

const cloudInit = (has: Has): Table => ({
  ...within(
    'initialization',
    {
      datastore_id: DATASTORE,
      interface: { option: 'kind', identifies: true, same: sameIfBlank },
      file_format: { option: 'format', computed: true },
      ...withOptions(DATA_FILES, { key: 'cicustom' }),
      type: { key: 'citype' },
      upgrade: { key: 'ciupgrade', ...(has('ignoresUpgradeFlag') && { sent: 'never' }) },
    },
    { ...KEPT, ...RESTARTS },
  ),
  ...dns({ ...KEPT, ...RESTARTS }),
  ...within('initialization.ip_config', ADDRESSES, { ...KEPT, ...RESTARTS }),
  ...within(
    'initialization.user_account',
    {
      username: { key: 'ciuser', codec: { fromPve: blankIfEmpty } },
      password: {
        ...{ key: 'cipassword', codec: { fromPve: (password) => password && MASKED_PASSWORD } },
        same: (_, stored) => stored === MASKED_PASSWORD,
      },
      keys: { key: 'sshkeys', codec: { ...joinedBy('\n'), fromPve: (keys) => keys.trim().split('\n') } },
    },
    { ...KEPT, ...RESTARTS },
  ),
});

function container(has: Has): Table {
  const names: Field<never> = { sent: has('dropsContainerNames') ? 'never' : 'or-delete', ...RESTARTS };
  const cpu: Field<never> = { restarts: !has('hotplugsContainerCpu') };
  return {
    ...COMMON,
    description: { ...COMMON.description, codec: { fromPve: (text) => text.replace(/\n?$/, '\n') } },
    pool_id: { role: 'create' },
    unprivileged: { key: 'unprivileged', sent: 'never' },
    start_on_boot: { key: 'onboot', default: true, ...FLAG, ...(!has('sendsStartOnBoot') && { sent: 'never' }) },
    'operating_system.template_file_id': { role: 'create' },
    'operating_system.type': { key: 'ostype', default: 'unmanaged', ...KEPT, ...RESTARTS },
    'cpu.cores': { key: 'cores', default: 1, absent: 1, codec: orElse('1'), ...cpu },
    'cpu.limit': { key: 'cpulimit', codec: NON_ZERO, ...CLEARED, ...cpu },
    'cpu.units': {
      key: 'cpuunits',
      default: has('defaultsContainerCpuUnits') ? 1024 : undefined,
      codec: NON_ZERO,
      ...KEPT,
      ...cpu,
    },
    'cpu.architecture': { key: 'arch', default: 'amd64', zero: 'amd64', ...cpu },
    'memory.dedicated': { key: 'memory', default: 512, absent: 0, zero: '512', codec: NON_ZERO, ...RESTARTS },
    'memory.swap': { key: 'swap', absent: 0, codec: orElse('0'), ...RESTARTS },
    'console.enabled': { key: 'console', default: true, zero: '1', ...RESTARTS },
    'console.type': { key: 'cmode', default: 'tty', zero: 'tty', ...RESTARTS },
    'console.tty_count': { key: 'tty', default: 2, zero: '2', ...RESTARTS },
    ...within('features', sameOptions('fuse keyctl mknod mount nesting'), {
      ...{ key: 'features', codec: NON_ZERO },
      sent: has('turnsFeaturesOff') ? 'or-delete' : 'unless-empty',
    }),
    'initialization.hostname': { key: 'hostname', ...names, ...(!has('dropsContainerNames') && KEPT) },
    'initialization.entrypoint': { key: 'entrypoint', ...CLEARED, ...RESTARTS },
    ...dns(names),
    ...within('initialization.ip_config', ADDRESSES, RESTARTS),
    'initialization.user_account.{keys,password}': { role: 'create' },
    ...within(
      'disk',
      {
        datastore_id: { option: 'storage', default: 'local' },
        size: { option: 'size', default: 4 },
        ...VOLUME_OPTIONS,
      },
      { restarts: !has('growsContainerDisk') },
    ),
    'disk.mount_options': { ...VOLUME_OPTIONS.mount_options, same: sameElements, ...RESTARTS },
    // The name of a storage stands for any volume on it.
    'mount_point.volume': { option: 'volume', same: sameWhen((volume) => volume.split(':')[0]), ...RESTARTS },
    ...within('mount_point', { path: MOUNT_OPTIONS.path, size: { option: 'size' } }, RESTARTS),
    ...within('mount_point', MOUNT_OPTIONS, RESTARTS),
    'mount_point.backup': {
      option: 'backup',
      default: has('backsUpMountPoints'),
      absent: has('backsUpMountPoints'),
      ...RESTARTS,
    },
    '{disk.path_in_datastore,mount_point.path_in_datastore,ipv4,ipv6,ipv4.*,ipv6.*}': { role: 'read-only' },
    ...within(
      'network_interface',
      { ...CONTAINER_NIC_OPTIONS, mac_address: MAC_ADDRESS, enabled: { identifies: true, default: true } },
      RESTARTS,
    ),
    ...numbered(CONTAINER_DEVICES),
    '{environment_variables,environment_variables.*,idmap.*}': { role: 'outside', kept: true, ...RESTARTS },
  };
}

const tablesOf = oncePerValue((version: string) => {
  const release: Release = { provider: 'bpg', version };
  const is: Has = (behaviour) => has(release, behaviour);
  return oncePerValue((type: string) =>
    type === BPG_CONTAINER
      ? new Fields('container', container(is), CONTAINER_PARTS, is)
      : new Fields('vm', { ...vmSettings(is), ...vmDevices(is), ...cloudInit(is) }, vmParts(release), is),
  );
});

export const bpgFields = (type: string, { version }: Release): Fields => tablesOf(version)(type);
