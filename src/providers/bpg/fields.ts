import { oncePerValue } from '../../util/memo.ts';
import { joinedBy, NON_NEGATIVE, NON_ZERO, orElse } from '../codecs.ts';
import { Fields, sameKeys, sameOptions, within, withOptions, type Field, type FieldTable } from '../fields.ts';
import type { Release } from '../releases.ts';
import {
  ADDRESSES,
  CONTAINER_DEVICES,
  CONTAINER_NIC_OPTIONS,
  DISK_OPTIONS,
  EFI_OPTIONS,
  MOUNT_OPTIONS,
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

const numbered = (devices: Record<string, NumberedBlocks>): Table[] =>
  Object.entries(devices).map(([name, { options }]) => within(name, options, RESTARTS));

/** PVE hands a MAC address in another letter case to the guest as a new NIC, so any change of it is real. */
const MAC_ADDRESS: Field<never> = { option: 'mac', role: 'outside', computed: true };

/** What VMs and containers spell alike. */
const COMMON: Table = {
  id: { role: 'read-only' },
  '{vm_id,clone.vm_id,clone.datastore_id,clone.full,clone.node_name,clone.retries}': { role: 'create' },
  'timeout_{clone,create,delete,migrate,move_disk,reboot,shutdown_vm,start,start_vm,stop_vm,update}': {
    role: 'provider',
  },
  '{wait_for_ip,agent.wait_for_ip}.{ipv4,ipv6,enabled,disabled}': { role: 'provider' },
  node_name: { key: 'node' },
  started: {
    key: 'status',
    codec: {
      toPve: (started) => (started === null ? '' : started ? 'running' : 'stopped'),
      fromPve: (status) => status !== 'stopped',
    },
  },
  description: { key: 'description' },
  hook_script_file_id: { key: 'hookscript', ...CLEARED },
  tags: { key: 'tags' },
  ...sameKeys('protection template', FLAG),
  ...within('startup', withOptions({ order: 'order', up_delay: 'up', down_delay: 'down' }), {
    ...{ key: 'startup', codec: NON_NEGATIVE, default: -1 },
    ...CLEARED,
  }),
};

const dns = (shared: Field<never>): Table => ({
  'initialization.dns.domain': { key: 'searchdomain', ...shared },
  'initialization.dns.server': {
    ...{ key: 'nameserver', codec: joinedBy(' '), ...shared },
    renamed: { listsDnsServers: 'initialization.dns.servers' },
  },
});

const vmSettings = (has: Has): Table => ({
  name: { key: 'name', ...CLEARED },
  pool_id: { key: 'pool' },
  on_boot: { key: 'onboot', ...FLAG },
  hotplug: { key: 'hotplug', ...CLEARED },
  acpi: { key: 'acpi', ...FLAG, ...RESTARTS },
  tablet_device: { key: 'tablet', ...FLAG, ...RESTARTS },
  ...sameKeys('bios machine', RESTARTS),
  keyboard_layout: { key: 'keyboard', ...RESTARTS },
  kvm_arguments: { key: 'args', ...RESTARTS },
  scsi_hardware: { key: 'scsihw', ...RESTARTS },
  boot_order: { key: 'boot', option: 'order', ...RESTARTS },
  'operating_system.type': { key: 'ostype', zero: 'other', ...RESTARTS },
  ...within('agent', withOptions({ enabled: 'enabled', trim: 'fstrim_cloned_disks', type: 'type' }), {
    ...{ key: 'agent', zero: '0' },
    ...RESTARTS,
  }),
  'agent.timeout': { role: 'provider', ...RESTARTS },
  'agent.wait_for_ip.{ipv4,ipv6,enabled,disabled}': { role: 'provider', ...RESTARTS },

  'cpu.type': { key: 'cpu', option: 'cputype', codec: orElse('qemu64') },
  'cpu.flags': { key: 'cpu', option: 'flags' },
  'cpu.cores': { key: 'cores', zero: '1' },
  'cpu.sockets': { key: 'sockets', zero: '1' },
  'cpu.numa': { key: 'numa', ...FLAG },
  'cpu.hotplugged': { key: 'vcpus', codec: NON_ZERO, ...CLEARED },
  'cpu.limit': { key: 'cpulimit', codec: NON_ZERO, ...CLEARED },
  'cpu.affinity': { key: 'affinity', ...CLEARED },
  'cpu.units': { key: 'cpuunits', codec: NON_ZERO, ...KEPT },
  'cpu.architecture': { key: 'arch', ...KEPT },
  'memory.dedicated': { key: 'memory', zero: '512' },
  'memory.floating': { key: 'balloon', codec: orElse('0') },
  'memory.shared': { key: 'ivshmem', option: 'size', codec: NON_ZERO, ...KEPT },
  'memory.hugepages': { key: 'hugepages', ...CLEARED },
  'memory.keep_hugepages': { key: 'keephugepages', codec: NON_ZERO, ...CLEARED },

  ...within('vga', { ...VGA_OPTIONS, enabled: { option: 'type' } }, { key: 'vga', ...RESTARTS }),
  ...within('watchdog', { ...WATCHDOG_OPTIONS, enabled: {} }, { key: 'watchdog', ...RESTARTS }),
  ...within('rng', sameOptions('source max_bytes period'), { key: 'rng0', ...KEPT, ...RESTARTS }),
  ...within('smbios', sameOptions('family manufacturer product serial sku version'), { key: 'smbios1', ...CLEARED }),
  'smbios.uuid': { key: 'smbios1', option: 'uuid', computed: true },
  ...within(
    'amd_sev',
    withOptions({
      type: 'type',
      allow_smt: 'allow-smt',
      kernel_hashes: 'kernel-hashes',
      no_debug: 'no-debug',
      no_key_sharing: 'no-key-sharing',
    }),
    { key: 'amd-sev', ...KEPT, ...RESTARTS },
  ),

  ...dns({ ...KEPT, ...RESTARTS }),
  ...within(
    'initialization',
    {
      ...within('ip_config', ADDRESSES),
      ...Object.fromEntries(
        ['meta', 'network', 'user', 'vendor'].map((option) => [`${option}_data_file_id`, { key: 'cicustom', option }]),
      ),
      type: { key: 'citype' },
      upgrade: { key: 'ciupgrade', ...(has('ignoresUpgradeFlag') && { sent: 'never' }) },
      'user_account.username': { key: 'ciuser' },
      'user_account.password': { key: 'cipassword' },
      'user_account.keys': { key: 'sshkeys', codec: joinedBy('\n') },
      datastore_id: { option: 'storage' },
      file_format: { option: 'format', computed: true },
      interface: { option: 'kind', identifies: true },
    },
    { ...KEPT, ...RESTARTS },
  ),

  '{ipv4_addresses,ipv6_addresses,mac_addresses,network_interface_names}': { role: 'read-only' },
  '{migrate,reboot,reboot_after_update}': { role: 'provider' },
  '{delete_unreferenced_disks,purge,stop}_on_destroy': { role: 'provider' },
});

const vmDevices = (has: Has): Table => ({
  ...within('disk', {
    ...DISK_OPTIONS,
    ...within('speed', SPEED_LIMITS),
    ...withOptions({ datastore_id: 'storage', size: 'size', import_from: 'volume' }),
    ...withOptions({ file_format: 'format', path_in_datastore: 'volume' }, { computed: true }),
    interface: { identifies: true },
    file_id: { role: 'create' },
  }),
  ...within('cdrom', { enabled: {}, file_id: { option: 'volume' }, interface: { identifies: true } }),
  ...within(
    'efi_disk',
    { ...EFI_OPTIONS, datastore_id: { option: 'storage' }, file_format: { option: 'format', computed: true } },
    RESTARTS,
  ),
  ...within('tpm_state', withOptions({ datastore_id: 'storage', version: 'version' }), RESTARTS),
  ...within(
    'network_device',
    { ...VM_NIC_OPTIONS, model: { option: 'model' }, mac_address: MAC_ADDRESS, enabled: { identifies: true } },
    { restarts: !has('hotplugs') },
  ),
  ...(Object.assign({}, ...numbered(VM_DEVICES)) as Table),
  '{audio_device.enabled,hostpci.device,numa.device}': { identifies: true, ...RESTARTS },
});

function container(has: Has): Table {
  const names: Field<never> = { sent: has('dropsContainerNames') ? 'never' : 'or-delete', ...RESTARTS };
  const cpu: Field<never> = { restarts: !has('hotplugsContainerCpu') };
  return {
    start_on_boot: { key: 'onboot', ...FLAG, ...(!has('sendsStartOnBoot') && { sent: 'never' }) },
    '{pool_id,operating_system.template_file_id,initialization.user_account.keys,initialization.user_account.password}':
      {
        role: 'create',
      },
    unprivileged: { key: 'unprivileged', sent: 'never' },
    'operating_system.type': { key: 'ostype', ...KEPT, ...RESTARTS },
    'console.enabled': { key: 'console', zero: '1', ...RESTARTS },
    'console.tty_count': { key: 'tty', zero: '2', ...RESTARTS },
    'console.type': { key: 'cmode', zero: 'tty', ...RESTARTS },
    'cpu.architecture': { key: 'arch', zero: 'amd64', ...cpu },
    'cpu.cores': { key: 'cores', codec: orElse('1'), ...cpu },
    'cpu.limit': { key: 'cpulimit', codec: NON_ZERO, ...CLEARED, ...cpu },
    'cpu.units': { key: 'cpuunits', codec: NON_ZERO, ...KEPT, ...cpu },
    'memory.dedicated': { key: 'memory', zero: '512', ...RESTARTS },
    'memory.swap': { key: 'swap', codec: orElse('0'), ...RESTARTS },
    ...within('features', sameOptions('fuse keyctl mknod mount nesting'), {
      ...{ key: 'features', codec: NON_ZERO },
      sent: has('turnsFeaturesOff') ? 'or-delete' : 'unless-empty',
    }),
    ...dns(names),
    'initialization.hostname': { key: 'hostname', ...names, ...(!has('dropsContainerNames') && KEPT) },
    'initialization.entrypoint': { key: 'entrypoint', ...CLEARED, ...RESTARTS },
    ...within('initialization.ip_config', ADDRESSES, RESTARTS),
    ...within(
      'disk',
      { ...VOLUME_OPTIONS, ...withOptions({ datastore_id: 'storage', size: 'size' }) },
      { restarts: !has('growsContainerDisk') },
    ),
    'disk.mount_options': { ...VOLUME_OPTIONS.mount_options, ...RESTARTS },
    ...within('mount_point', { ...MOUNT_OPTIONS, ...sameOptions('size volume') }, RESTARTS),
    '{disk.path_in_datastore,mount_point.path_in_datastore,ipv4,ipv6,ipv4.*,ipv6.*}': { role: 'read-only' },
    ...within(
      'network_interface',
      { ...CONTAINER_NIC_OPTIONS, mac_address: MAC_ADDRESS, enabled: { identifies: true } },
      RESTARTS,
    ),
    ...(Object.assign({}, ...numbered(CONTAINER_DEVICES)) as Table),
    '{environment_variables,environment_variables.*,idmap.*}': { role: 'outside', ...RESTARTS },
  };
}

const tablesOf = oncePerValue((version: string) => {
  const release: Release = { provider: 'bpg', version };
  const is: Has = (behaviour) => has(release, behaviour);
  return oncePerValue((type: string) =>
    type === BPG_CONTAINER
      ? new Fields('container', { ...COMMON, ...container(is) }, CONTAINER_PARTS)
      : new Fields('vm', { ...COMMON, ...vmSettings(is), ...vmDevices(is) }, vmParts(release)),
  );
});

export const bpgFields = (type: string, { version }: Release): Fields => tablesOf(version)(type);
