import type { Drive, Guest, Nic } from '../../pve/guest.ts';
import { parseOptions } from '../../pve/options.ts';
import { optionsOf, settingOf } from '../../pve/settings.ts';
import { formatSize } from '../../pve/size.ts';
import { blockIn, stringsIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import {
  asStored,
  declares,
  deviceNumbers,
  entryOf,
  followHcl,
  named,
  readAddresses,
  readCommon,
  readDns,
  readingOf,
  waitForIp,
  type Reading,
  type Visibility,
} from './stored-common.ts';
import { macOf, NIC_OPTIONS, nicsInOrder } from './stored-devices.ts';
import { wholeGibibytes } from './stored-drives.ts';

const VISIBILITY: Visibility = {
  unlessDefault: ['console', 'cpu', 'features', 'memory', 'operating_system'],
  always: ['idmap', 'startup'],
  quiet: ['description', 'hook_script_file_id', 'protection', 'start_on_boot', 'tags', 'template', 'unprivileged'],
};

const VOLUME = { acl: 'acl', quota: 'quota', replicate: 'replicate' };
const MOUNT = { ...VOLUME, backup: 'backup', read_only: 'ro', shared: 'shared' };
const DEVICE = { path: 'path', mode: 'mode', uid: 'uid', gid: 'gid', deny_write: 'deny-write' };

export const hasAddress = ({ options: { ip, gw, ip6, gw6 } }: Nic): boolean => (ip ?? gw ?? ip6 ?? gw6) !== undefined;

export const mountNumber = ({ slot }: Drive): number => Number(slot.slice('mp'.length));

export function mountsInOrder(guest: Guest): Drive[] {
  return [...guest.drives.values()]
    .filter(({ slot }) => slot !== 'rootfs')
    .sort((a, b) => mountNumber(a) - mountNumber(b));
}

function readVolumes({ guest, entries }: Reading): JsonObject {
  const optionsIn = (drive: Drive): Record<string, string> =>
    entries ? parseOptions(entries[drive.slot] ?? '') : drive.options;
  const common = (drive: Drive, names: Record<string, string>): JsonObject => ({
    ...named(optionsIn(drive), names),
    mount_options: optionsIn(drive).mountoptions?.split(';'),
    path_in_datastore: drive.volume,
  });
  const root = guest.drives.get('rootfs');
  return {
    disk: root ? [{ datastore_id: root.storage, size: wholeGibibytes(root.bytes ?? 0), ...common(root, VOLUME) }] : [],
    mount_point: mountsInOrder(guest).map((drive) => ({
      volume: drive.volume ?? drive.storage,
      path: drive.options.mp,
      size: optionsIn(drive).size ?? (drive.bytes ? formatSize(drive.bytes) : undefined),
      ...common(drive, MOUNT),
    })),
  };
}

/** The deprecated `server` stays in use for as long as the HCL has it. */
export function dnsFor({ declared }: Pick<Reading, 'declared'>, prior: JsonObject, dns: JsonObject): JsonObject {
  const site = declared?.child('initialization', 'dns');
  const usesOld = declared ? site?.has('server') : blockIn(blockIn(prior.initialization)?.dns)?.server;
  const servers = stringsIn(dns.servers).join(' ') || dns.server;
  if (typeof servers !== 'string' || servers === '') return dns;
  return usesOld ? { ...dns, server: servers, servers: [] } : { ...dns, server: '', servers: servers.split(' ') };
}

function readInitialization(reading: Reading): JsonObject {
  const { prior, isClone } = reading;
  const addressed = nicsInOrder(reading).filter(hasAddress);
  const blocks = {
    dns: readDns(reading).map((dns) => dnsFor(reading, prior, dns)),
    ip_config: addressed.map(({ options }) => readAddresses(options)),
  };
  const shown = Object.entries(blocks).filter(([type]) => !isClone || declares(reading, 'initialization', type));
  return {
    hostname: entryOf(reading, 'hostname'),
    entrypoint: entryOf(reading, 'entrypoint'),
    ...Object.fromEntries(shown),
    user_account: blockIn(prior.initialization)?.user_account,
  };
}

function readIdMap(reading: Reading): JsonObject[] {
  const lines = entryOf(reading, 'lxc.idmap')?.split('\n') ?? [];
  return lines.map((line) => {
    const [kind, inside, outside, size] = line.trim().split(/\s+/);
    return { type: `${kind}id`, container_id: inside, host_id: outside, size };
  });
}

/** What bpg stores for a container after a refresh. */
export function storedContainer(refresh: Refresh): JsonObject {
  const reading = readingOf(refresh);
  const { guest, declared, prior } = reading;
  const entries = reading.entries ?? { ...Object.fromEntries(guest.settings), swap: settingOf(guest, 'swap') };
  const features = optionsOf(guest, 'features');
  const read: JsonObject = {
    ...readCommon(reading),
    description: entryOf(reading, 'description')?.replace(/\n?$/, '\n'),
    pool_id: prior.pool_id,
    unprivileged: settingOf(guest, 'unprivileged'),
    start_on_boot: settingOf(guest, 'onboot'),
    operating_system: [{ template_file_id: blockIn(prior.operating_system)?.template_file_id, type: entries.ostype }],
    cpu: [named(entries, { cores: 'cores', limit: 'cpulimit', units: 'cpuunits', architecture: 'arch' })],
    memory: [named(entries, { dedicated: 'memory', swap: 'swap' })],
    console: [named(entries, { enabled: 'console', type: 'cmode', tty_count: 'tty' })],
    features: [{ ...features, mount: parseOptions(entries.features ?? '').mount?.split(';') }],
    initialization: [readInitialization(reading)],
    ...readVolumes(reading),
    network_interface: nicsInOrder(reading).map((nic) => ({
      name: nic.options.name,
      bridge: nic.options.bridge ?? '',
      mac_address: macOf(reading, nic),
      ...named(nic.options, { ...NIC_OPTIONS, host_managed: 'host-managed' }),
    })),
    device_passthrough: deviceNumbers(reading, 'dev').map((number) => named(optionsOf(guest, `dev${number}`), DEVICE)),
    idmap: readIdMap(reading),
    wait_for_ip: waitForIp(declared, prior),
    environment_variables: followHcl(reading, declared, prior, 'environment_variables'),
    ipv4: prior.ipv4 ?? {},
    ipv6: prior.ipv6 ?? {},
  };
  return asStored(reading, read, VISIBILITY);
}
