import { parseOptions } from '../../pve/options.ts';
import { canonicalSetting } from '../../pve/settings.ts';
import { parseSize } from '../../pve/size.ts';
import { oncePerValue } from '../../util/memo.ts';
import { MASKED_PASSWORD, NON_NEGATIVE, NON_ZERO, orElse, sameWhen, truncated } from '../codecs.ts';
import {
  Fields,
  plainText,
  sameKeys,
  sameOptions,
  steering,
  within,
  type Codec,
  type Field,
  type FieldTable,
  type Sent,
} from '../fields.ts';
import { newestRelease, type Release } from '../releases.ts';
import type { Span } from '../span.ts';
import {
  CICUSTOM_ORDER,
  CONTAINER_NIC_OPTIONS,
  CONTAINER_TYPE,
  CPU_FLAGS,
  DISK_OPTIONS,
  EFI_OPTIONS,
  HOSTPCI_OPTIONS,
  inOrder,
  IPCONFIG_ORDER,
  IPCONFIGS,
  MOUNT_OPTIONS,
  NIC_OPTIONS,
  PCI_OPTIONS,
  SMBIOS_OPTIONS,
  STARTUP_OPTIONS,
  USB_OPTIONS,
} from './device-fields.ts';
import { containerParts, vmParts } from './read.ts';
import { has, TELMATE, type TelmateBehaviour } from './releases.ts';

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

const AGENT: Codec = { fromPve: (text) => Number(canonicalSetting('vm', 'agent', text).includes('enabled=1')) };
const IN_BYTES: Codec = { fromPve: (megabytes) => Math.round(Number(megabytes) * 1e6) };
const ordered = (order: readonly string[]): Codec => ({ fromPve: (text) => inOrder(parseOptions(text), order) });
const tidied = (key: string, end = ''): Codec => ({
  fromPve: (text) => canonicalSetting('vm', key, text).replace(/(?<=.)$/, end),
});

const sameTrimmed = sameWhen((text) => text.trim());
const sameTags = sameWhen((text) => [...new Set(text.split(/[;,]/).filter(Boolean))].sort().join());
/** 3.x accepts only whole numbers. */
const sameSize = sameWhen((text) => (/^[1-9]\d*[KMGT]?$/.test(text) ? String(parseSize(text, 'G')) : text));

/** What VMs and containers spell alike. */
const COMMON: Table = {
  '{id,current_node}': { role: 'read-only' },
  vmid: { role: 'create', computed: true },
  'timeouts.*': { role: 'provider' },
  target_node: { key: 'node' },
  ...sameKeys('pool hastate hagroup'),
  protection: { key: 'protection', ...FLAG },
};

function vmSettings(has: Has): Table {
  const restarts = has('listsRestarts');
  const blankTags = has('readsBlankTags') ? ' ' : '';
  const removed: Sent = has('deletesUnsetValues') ? 'or-delete' : 'unless-empty';
  return {
    name: { key: 'name', ...KEPT },
    desc: {
      ...{ key: 'description', renamed: { namesDescription: 'description' }, same: sameTrimmed, absent: '' },
      default: has('hasDefaultDescription') ? DEFAULT_DESCRIPTION : undefined,
      sent: has('sendsEmptyValues') ? 'or-delete' : 'unless-empty',
    },
    agent: {
      ...{ key: 'agent', restarts },
      ...(has('keepsAgent') ? { ...KEPT, codec: { ...NON_ZERO, ...AGENT } } : { ...FLAG, codec: AGENT }),
    },
    memory: { key: 'memory', default: 512, ...KEPT, codec: NON_ZERO, restarts: restarts && 'memory' },
    balloon: {
      ...{ key: 'balloon', default: 0, kept: true, restarts },
      ...(has('sendsEmptyValues') ? FLAG : { codec: NON_ZERO, sent: removed }),
    },
    bios: { key: 'bios', default: 'seabios', ...KEPT, restarts },
    machine: { key: 'machine', ...KEPT, restarts },
    qemu_os: {
      ...{ key: 'ostype', default: has('defaultsToLinux') ? 'l26' : undefined, restarts },
      sent: has('sendsOsType') ? 'unless-empty' : 'never',
    },
    scsihw: { key: 'scsihw', default: has('defaultsToLsi') ? 'lsi' : undefined, ...KEPT, restarts, computed: true },
    boot: {
      key: 'boot',
      default: has('defaultsToLinux') ? 'c' : undefined,
      absent: 'cdn',
      ...KEPT,
      restarts,
      computed: true,
    },
    bootdisk: { key: 'bootdisk', restarts, computed: true, sent: has('hasDiskTree') ? 'never' : 'unless-empty' },
    hotplug: { key: 'hotplug', default: 'network,disk,usb', absent: 'network,disk,usb', ...KEPT, restarts },
    args: { key: 'args', ...KEPT },
    tags: {
      ...{ key: 'tags', computed: true, absent: blankTags },
      ...(has('comparesTagsAsText')
        ? KEPT
        : { same: sameTags, codec: { fromPve: (tags) => tags.trim().replace(/[ ,]+/g, ';') || blankTags } }),
    },
    kvm: { key: 'kvm', default: true, ...FLAG, restarts },
    tablet: { key: 'tablet', default: true, ...FLAG },
    onboot: { key: 'onboot', ...FLAG, renamed: { hasStartupBlock: 'start_at_node_boot' } },
    vm_state: {
      ...{ key: 'status', renamed: { namesPowerState: 'power_state' } },
      default: has('namesPowerState') ? undefined : 'running',
    },
    ...COMMON,
    hagroup: { key: 'hagroup', ...(has('neverReadsHaGroup') && { unread: true, ...KEPT }) },
    target_nodes: { key: 'node' },
    ...cloudInit(has),
    startup: { key: 'startup', sent: has('hasStartupBlock') ? 'or-delete' : 'unless-empty' },
    ...within('startup_shutdown', STARTUP_OPTIONS, { key: 'startup', codec: NON_NEGATIVE, default: -1 }),
    ...cpu(has),
  };
}

function cloudInit(has: Has): Table {
  const sent: Sent = has('sendsEmptyValues') ? 'or-delete' : 'unless-empty';
  // The releases that send empty values also take each one apart, and put it together again.
  const read = (codec: Codec): Field<never> => ({ sent, restarts: true, ...(has('sendsEmptyValues') && { codec }) });
  return {
    ciuser: { key: 'ciuser', ...read(tidied('ciuser')) },
    cipassword: { key: 'cipassword', sent, restarts: true, same: (declared) => declared === MASKED_PASSWORD },
    ciupgrade: { key: 'ciupgrade', default: false, kept: true, ...FLAG },
    cicustom: {
      ...{ key: 'cicustom', ...read(ordered(CICUSTOM_ORDER)) },
      same: has('ignoresCicustomOrder') ? sameWhen((text) => inOrder(parseOptions(text), CICUSTOM_ORDER)) : undefined,
    },
    ...sameKeys(IPCONFIGS.join(' '), read(ordered(IPCONFIG_ORDER))),
    nameserver: {
      ...{ key: 'nameserver', ...read(tidied('nameserver')), computed: true },
      same: has('ignoresNameserverSpelling')
        ? sameWhen((text) => canonicalSetting('vm', 'nameserver', text))
        : undefined,
    },
    searchdomain: { key: 'searchdomain', ...read(tidied('searchdomain')), computed: true },
    sshkeys: {
      ...{ key: 'sshkeys', ...read(tidied('sshkeys', '\n')), restarts: has('listsRestarts') },
      same: has('sendsEmptyValues') ? sameWhen((text) => text.trim().split(/\s+/).join(' ')) : sameTrimmed,
    },
  };
}

function cpu(has: Has): Table {
  const cpuRestarts = has('listsCpuRestarts');
  const sent: Sent = has('sendsCpuChangesOnly') ? 'if-changed' : 'always';
  const count: Field<never> = { codec: NON_ZERO, default: 1, zero: '1', sent, restarts: cpuRestarts && 'cpu' };
  const inCpuBlock: Field<never> = { codec: NON_ZERO, sent: has('hasCpuBlock') ? 'or-delete' : 'never' };
  return {
    cpu: {
      ...{ key: 'cpu', option: 'cputype', bare: true, codec: orElse('host'), restarts: cpuRestarts },
      ...{ default: 'host', absent: 'host', renamed: { namesCpuType: 'cpu_type', hasCpuBlock: 'cpu.type' } },
    },
    cores: { key: 'cores', ...count, renamed: { hasCpuBlock: 'cpu.cores' } },
    sockets: { key: 'sockets', ...count, renamed: { hasCpuBlock: 'cpu.sockets' } },
    vcpus: {
      ...{ key: 'vcpus', codec: NON_ZERO, renamed: { hasCpuBlock: 'cpu.vcores' }, restarts: cpuRestarts && 'cpu' },
      sent: has('sendsEmptyValues') || has('deletesUnsetValues') ? 'or-delete' : 'unless-empty',
    },
    numa: { key: 'numa', ...FLAG, sent, renamed: { hasCpuBlock: 'cpu.numa' }, restarts: cpuRestarts },
    'cpu.limit': { key: 'cpulimit', ...inCpuBlock, codec: truncated(NON_ZERO) },
    'cpu.units': { key: 'cpuunits', ...inCpuBlock },
    'cpu.affinity': { key: 'affinity', ...inCpuBlock },
    ...Object.fromEntries(
      Object.entries(CPU_FLAGS).map(([name, flag]) => [
        `cpu.flags.${name}`,
        { key: 'cpu', option: 'flags', codec: cpuFlag(flag), restarts: cpuRestarts },
      ]),
    ),
  };
}

function vmDevices(has: Has): Table {
  const restarts = has('listsRestarts');
  const drive: Table = {
    storage: { option: 'storage' },
    size: { option: 'size', same: has('hasDiskTree') ? sameSize : undefined },
    format: { option: 'format' },
    ...DISK_OPTIONS,
    '{iso,passthrough,file,disk_file}': { option: 'volume' },
    '{id,linked_disk_id}': { role: 'read-only' },
  };
  const byPosition = has('numbersDisksByPosition');
  const computed = has('hasOldDiskBlock');
  const nicRestarts = restarts && 'network';
  return {
    'disks.*.*.disk.format': { option: 'format', default: 'raw' },
    'disk.slot': { identifies: !computed, computed },
    'disk.type': { identifies: true, default: computed ? undefined : 'disk', restarts: byPosition && 'disk' },
    ...within('{disk,disks.*.*.*}', drive),
    'disks.*.*.ignore': { identifies: true },
    'disk.passthrough': { option: 'volume', identifies: true },
    'disk.import_from': { role: 'outside' },
    ...within('disk', { '{volume,file}': { option: 'volume' }, '{media,storage_type}': {} }, { computed }),
    ...(computed && { 'disk.format': { option: 'format', computed }, 'disk.replicate': { option: 'replicate' } }),
    ...(byPosition && within('disk', sameOptions('discard iothread size ssd'), { restarts: true })),
    ...(byPosition && { 'disk.cache': { option: 'cache', default: 'none', restarts: true } }),
    ...(has('storesBackupAsNumber') && { 'disk.backup': { option: 'backup' } }),
    iso: { option: 'volume' },
    cloudinit_cdrom_storage: { option: 'storage' },
    '{disk_gb,storage,storage_type,nic,bridge,mac}': {},
    vlan: { default: -1 },

    'network.id': { identifies: true },
    'network.model': { option: 'model', restarts: nicRestarts },
    ...within('network', NIC_OPTIONS),
    'network.tag': { ...NIC_OPTIONS.tag, default: has('numbersDevices') ? undefined : -1 },
    'network.queues': { option: 'queues', computed: true, restarts: nicRestarts },
    'network.rate': { option: 'rate', codec: has('mistakesRateUnit') ? IN_BYTES : truncated(), computed: true },
    'network.macaddr': {
      option: 'mac',
      computed: true,
      restarts: nicRestarts,
      same: sameWhen((mac) => mac.toLowerCase()),
    },
    ...within('usb', { id: { identifies: true }, ...USB_OPTIONS }, { restarts }),
    ...within('usbs.*.*', USB_OPTIONS),
    ...within('{pci,pcis.*.*}', { id: { identifies: true }, ...PCI_OPTIONS }),
    ...within('hostpci', HOSTPCI_OPTIONS, { restarts }),
    ...within('serial', { id: { identifies: true }, type: { default: 'socket' } }, { restarts }),
    'rng.source': { key: 'rng0', option: 'source', default: '/dev/urandom', sent: 'or-delete' },
    'rng.limit': { key: 'rng0', option: 'max_bytes', default: 1024 },
    'rng.period': { key: 'rng0', option: 'period', codec: NON_ZERO, absent: 0 },
    ...within('smbios', SMBIOS_OPTIONS, { key: 'smbios1', restarts }),
    'efidisk.storage': { option: 'storage' },
    ...within('efidisk', { format: { option: 'format' }, ...EFI_OPTIONS }, { computed: true }),
    ...within('tpm_state', { storage: { option: 'storage' }, version: { option: 'version', default: 'v2.0' } }),
    ...within(
      'vga',
      { type: { option: 'type', default: 'std' }, memory: { option: 'memory', codec: NON_ZERO } },
      { key: 'vga', sent: has('deletesUnsetValues') ? 'or-delete' : 'unless-empty', restarts, unread: true },
    ),
  };
}

function vmOthers(has: Has): Table {
  const wait = has('waitsLongest') ? 15 : has('waitsAfterClone') ? 10 : 0;
  return {
    '{default_ipv4_address,default_ipv6_address,linked_vmid,reboot_required,ssh_host,ssh_port}': { role: 'read-only' },
    '{unused_disk,unused_disk.*}': { role: 'read-only' },
    '{clone,clone_id,pxe,ssh_user,force_recreate_on_change_of}': { role: 'create' },
    full_clone: { role: 'create', default: true },
    os_network_config: { role: 'create', same: sameTrimmed },
    ...steering({ clone_wait: wait, additional_wait: has('halvesAdditionalWait') ? 5 : wait, ci_wait: 30 }),
    ...steering({ agent_timeout: has('waitsLongerForAgent') ? 90 : 60, guest_agent_ready_timeout: 100 }),
    ...steering({ automatic_reboot: true, automatic_reboot_severity: 'error', oncreate: !has('enforcesPower') }),
    ...steering({ define_connection_info: true, force_create: false, preprovision: true }),
    ...steering({ skip_ipv4: false, skip_ipv6: false }),
    '{ssh_forward_ip,ssh_private_key}': { role: 'provider' },
    os_type: { role: 'provider', restarts: has('listsRestarts') },
  };
}

const container = (has: Has): Table => ({
  ...COMMON,
  arch: { key: 'arch', default: 'amd64' },
  cmode: { key: 'cmode', default: 'tty', absent: '' },
  console: { key: 'console', default: true, ...FLAG },
  cores: { key: 'cores', default: has('hasDiskTree') ? undefined : 1, ...KEPT, codec: NON_ZERO },
  cpulimit: { key: 'cpulimit', codec: truncated(), ...FLAG },
  cpuunits: { key: 'cpuunits', default: 1024, ...FLAG },
  memory: { key: 'memory', default: 512, ...FLAG },
  tty: { key: 'tty', default: 2, ...FLAG },
  ...sameKeys('onboot swap', FLAG),
  ...sameKeys('description hookscript hostname nameserver searchdomain startup', KEPT),
  template: { key: 'template', ...KEPT, codec: NON_ZERO },
  ostype: { key: 'ostype', ...KEPT, computed: true },
  tags: { key: 'tags', ...KEPT, computed: true, same: has('comparesTagsAsText') ? undefined : sameTags },
  unprivileged: { key: 'unprivileged', sent: 'never' },
  ...(has('tracksNode') && { target_node: { key: 'node', sent: 'never' } }),
  ...within('features', sameOptions('fuse keyctl mknod mount nesting'), { key: 'features', codec: NON_ZERO, ...KEPT }),
  ...within('{rootfs,mountpoint}', {
    slot: { identifies: true },
    // A new key detaches the volume, and attaches it again.
    key: { identifies: true, role: 'action' },
    ...sameOptions('mp storage size'),
    ...MOUNT_OPTIONS,
    '{volume,file}': { option: 'volume', computed: true },
  }),
  ...within('network', CONTAINER_NIC_OPTIONS),
  'network.hwaddr': { option: 'mac', computed: true },
  '{network.id,unused}': { role: 'read-only' },
  start: { role: 'action', default: false, kept: true },
  '{clone,clone_storage,full,ostemplate,password,ssh_public_keys}': { role: 'create' },
  '{bwlimit,force,ignore_unpack_errors,lock,restore,unique}': { role: 'outside' },
});

const tablesOf = oncePerValue((version: string) => {
  const release: Release = { provider: 'telmate', version };
  const is: Has = (behaviour) => has(release, behaviour);
  const vm = { ...vmSettings(is), ...vmOthers(is), ...vmDevices(is) };
  return oncePerValue((type: string) =>
    type === CONTAINER_TYPE
      ? new Fields('container', container(is), containerParts(release), is)
      : new Fields('vm', vm, vmParts(release), is),
  );
});

export const telmateFields = (type: string, { version }: Release): Fields => tablesOf(version)(type);

/** A top-level attribute that got another name in the release `since`. */
export interface Renamed {
  old: string;
  name: string;
  since: string;
}

export const renamesIn = oncePerValue((type: string): Renamed[] =>
  telmateFields(type, newestRelease('telmate')).all.flatMap(({ names, renamed = {} }) =>
    (Object.keys(renamed) as TelmateBehaviour[]).flatMap((behaviour, at) => {
      const [old = '', name = ''] = names.slice(at);
      const { from: since }: Span = TELMATE[behaviour];
      return since && !name.includes('.') ? [{ old, name, since }] : [];
    }),
  ),
);
