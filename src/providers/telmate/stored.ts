import { textAt } from '../../pve/config.ts';
import type { Options } from '../../pve/guest.ts';
import { optionsOf, settingOf } from '../../pve/settings.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { optionNames } from '../fields.ts';
import type { Refresh } from '../refresh.ts';
import type { Release } from '../releases.ts';
import { isFrom } from '../span.ts';
import { CPU_FLAGS, IPCONFIGS, STARTUP_OPTIONS } from './device-fields.ts';
import { has } from './releases.ts';
import { followHcl, spelledAs, spellingOf } from './stored-common.ts';
import { readNics, readOtherDevices, readPci, readUsb } from './stored-devices.ts';
import { readDrives } from './stored-drives.ts';

export const DEFAULT_DESCRIPTION = 'Managed by Terraform.';
export const HIDDEN_PASSWORD = '**********';
/** The order in which the provider reads these back. It compares `ipconfigN` as text. */
export const IPCONFIG_ORDER = ['ip', 'gw', 'ip6', 'gw6'];
export const CICUSTOM_ORDER = ['meta', 'network', 'user', 'vendor'];

export function inOrder(options: Options, order: readonly string[]): string {
  return order.flatMap((name) => (options[name] ? [`${name}=${options[name]}`] : [])).join(',');
}

/** The defaults of the attributes that only steer the provider. */
export function providerDefaults(release: Release): JsonObject {
  const since = (...steps: [string, number][]): number =>
    steps.findLast(([version]) => isFrom(release, version))?.[1] ?? 0;
  return {
    additional_wait: since(['2.7.0', 15], ['2.9.0', 0], ['2.9.12', 10], ['2.9.14', 5]),
    clone_wait: since(['2.7.0', 15], ['2.9.0', 0], ['2.9.12', 10]),
    agent_timeout: since(['2.7.0', 60], ['3.0.1-rc7', 90]),
    automatic_reboot: true,
    automatic_reboot_severity: 'error',
    define_connection_info: true,
    force_create: false,
    skip_ipv4: false,
    skip_ipv6: false,
    os_type: null,
    ssh_forward_ip: null,
    ssh_private_key: null,
  };
}

function readProviderSettings(reading: Refresh): JsonObject {
  const { declared, prior, source, release } = reading;
  const oldDefaults = providerDefaults(source);
  const settings = Object.entries(providerDefaults(release)).map(([name, fallback]): [string, Json] => {
    const wasDefault = !declared && prior[name] === oldDefaults[name];
    return [name, wasDefault ? (fallback ?? null) : followHcl(reading, name, fallback ?? null)];
  });
  // The provider hides a change of `ci_wait` while the state has none.
  return {
    ...Object.fromEntries(settings),
    ci_wait: typeof prior.ci_wait === 'number' ? followHcl(reading, 'ci_wait', 30) : undefined,
  };
}

function readCpu(reading: Refresh): JsonObject {
  const { guest, declared, release, entries } = reading;
  const number = (key: string): number => Math.trunc(Number(settingOf(guest, key)));
  const { cputype, flags = '' } = optionsOf(guest, 'cpu');
  const type = entries && !entries.cpu ? 'host' : cputype;
  const [cores, sockets, vcpus, numa] = [number('cores'), number('sockets'), number('vcpus'), number('numa') === 1];
  const isFlat =
    !has(release, 'hasCpuBlock') ||
    (declared &&
      !declared.has('cpu') &&
      ['cpu_type', 'cores', 'sockets', 'vcpus', 'numa'].some((name) => declared.has(name)));
  if (isFlat) {
    const usesOldName = !has(release, 'hasCpuBlock') && declared?.has('cpu');
    return { cores, sockets, vcpus, numa, cpu_type: usesOldName ? 'host' : type, cpu: usesOldName ? type : null };
  }
  const signs = new Map(flags.split(';').map((flag) => [flag.slice(1), flag.startsWith('+') ? 'on' : 'off']));
  const named = Object.entries(CPU_FLAGS).map(([name, flag]): [string, string] => [name, signs.get(flag) ?? '']);
  const limits = { limit: number('cpulimit'), units: number('cpuunits'), affinity: settingOf(guest, 'affinity') };
  const block = {
    type,
    cores,
    sockets,
    vcores: vcpus,
    numa,
    ...limits,
    flags: named.some(([, sign]) => sign) ? [Object.fromEntries(named)] : [],
  };
  return { cpu: [block], cpu_type: '', cores: 0, sockets: 0, vcpus: 0, numa: false };
}

function readStartup(reading: Refresh): JsonObject {
  const options = optionsOf(reading.guest, 'startup');
  if (spellingOf(reading, ['startup_shutdown', 'startup']) === 'startup') {
    const asWritten = has(reading.release, 'hasStartupBlock') ? '' : spelledAs(reading, 'startup');
    return { startup: asWritten || inOrder(options, Object.values(optionNames(STARTUP_OPTIONS))) };
  }
  const values = Object.entries(optionNames(STARTUP_OPTIONS)).map(([name, key]): [string, number] => [
    name,
    /^\d+$/.test(options[key] ?? '') ? Number(options[key]) : -1,
  ]);
  return { startup: null, startup_shutdown: [Object.fromEntries(values)] };
}

/** An update sends the password that the state holds, and deletes the guest's if that is none. */
function readPassword({ prior, declared }: Refresh): Json | undefined {
  const isKept = prior.cipassword && prior.cipassword !== HIDDEN_PASSWORD;
  return isKept ? prior.cipassword : (declared?.value('cipassword') ?? prior.cipassword);
}

function readCloudInit(reading: Refresh): JsonObject {
  const { guest, entries } = reading;
  const keys = settingOf(guest, 'sshkeys');
  return {
    ciuser: settingOf(guest, 'ciuser'),
    cipassword: readPassword(reading),
    // A refresh fills this, and `balloon`, only if PVE has the key.
    ciupgrade: entries?.ciupgrade === undefined ? followHcl(reading, 'ciupgrade', false) : entries.ciupgrade === '1',
    cicustom: inOrder(optionsOf(guest, 'cicustom'), CICUSTOM_ORDER),
    ...Object.fromEntries(
      IPCONFIGS.map((name) => [name, guest.settings.has(name) ? inOrder(optionsOf(guest, name), IPCONFIG_ORDER) : '']),
    ),
    nameserver: settingOf(guest, 'nameserver'),
    searchdomain: settingOf(guest, 'searchdomain'),
    sshkeys: keys && `${keys}\n`,
  };
}

/** 3.x reports a fixed cloud-init address without asking the guest. Any other address is only known from the old state. */
function readAddresses(reading: Refresh): JsonObject {
  const { guest, prior } = reading;
  const { ip = '' } = optionsOf(guest, 'ipconfig0');
  const hasDrive = [...guest.drives.values()].some(({ kind }) => kind === 'cloudinit');
  const isFixed =
    hasDrive && ip.includes('/') && guest.running && followHcl(reading, 'define_connection_info', true) === true;
  const address = isFixed ? ip.split('/')[0] : undefined;
  return {
    default_ipv4_address: address ?? prior.default_ipv4_address,
    default_ipv6_address: prior.default_ipv6_address ?? (isFixed ? '' : null),
    ssh_host: address ?? prior.ssh_host,
    ssh_port: isFixed ? '22' : prior.ssh_port,
  };
}

export function readPlacement({ guest, prior, declared }: Refresh, kind: 'qemu' | 'lxc'): JsonObject {
  const hasNodeList = declared ? declared.has('target_nodes') : !prior.target_node;
  return {
    id: guest.node && guest.vmid ? `${guest.node}/${kind}/${guest.vmid}` : prior.id,
    vmid: guest.vmid,
    target_node: hasNodeList ? null : guest.node,
    current_node: guest.node,
    pool: guest.pool ?? '',
    hastate: guest.ha?.state ?? '',
    hagroup: guest.ha?.group ?? '',
  };
}

/** What the provider cannot read from PVE, and replaces the VM for. The old state is the only record of it. */
export const CREATION_SETTINGS = [
  'clone',
  'clone_id',
  'full_clone',
  'pxe',
  'ssh_user',
  'os_network_config',
  'force_recreate_on_change_of',
];
const CARRIED = [...CREATION_SETTINGS, 'target_nodes', 'unused_disk', 'timeouts'];

const PARTS: ((reading: Refresh) => JsonObject)[] = [
  (reading) => readPlacement(reading, 'qemu'),
  readProviderSettings,
  readAddresses,
  readCloudInit,
  readStartup,
  readCpu,
  readDrives,
  readNics,
  readUsb,
  readPci,
  readOtherDevices,
];

export function storedVm(reading: Refresh): JsonObject {
  const { guest, prior, entries, declared } = reading;
  const flag = (key: string): boolean => settingOf(guest, key) === '1';
  const hasBalloon = entries ? entries.balloon !== undefined : guest.settings.has('balloon');
  const description = spellingOf(reading, ['description', 'desc']);
  const attributes: JsonObject = {
    name: settingOf(guest, 'name'),
    // With `desc` in use, a refresh leaves `description` at its default.
    description: DEFAULT_DESCRIPTION,
    [description]: spelledAs(reading, 'description', prior.desc ? 'desc' : 'description'),
    agent: Number(optionsOf(guest, 'agent').enabled),
    memory: Number(settingOf(guest, 'memory')),
    balloon: hasBalloon ? Number(settingOf(guest, 'balloon')) : followHcl(reading, 'balloon', 0),
    bios: settingOf(guest, 'bios'),
    // 2.9.14 sends `machine` and never reads it.
    machine: spelledAs(reading, 'machine') || (entries ? '' : (declared?.value('machine') ?? '')),
    qemu_os: settingOf(guest, 'ostype'),
    scsihw: settingOf(guest, 'scsihw'),
    boot: spelledAs(reading, 'boot') || 'cdn',
    bootdisk: settingOf(guest, 'bootdisk'),
    hotplug: spelledAs(reading, 'hotplug') || 'network,disk,usb',
    args: settingOf(guest, 'args'),
    tags: spelledAs(reading, 'tags').trim().replace(/[ ,]+/g, ';'),
    kvm: flag('kvm'),
    tablet: flag('tablet'),
    protection: flag('protection'),
    [spellingOf(reading, ['start_at_node_boot', 'onboot'])]: flag('onboot'),
    [spellingOf(reading, ['power_state', 'vm_state'])]: textAt(reading.config, 'status'),
    reboot_required: false,
  };
  for (const name of CARRIED) attributes[name] = prior[name];
  for (const read of PARTS) Object.assign(attributes, read(reading));
  return attributes;
}
