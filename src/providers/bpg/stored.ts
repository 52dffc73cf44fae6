import { decodePercents, parseOptions } from '../../pve/options.ts';
import { bootOrderOf, optionsOf, settingOf } from '../../pve/settings.ts';
import { blockIn, type JsonObject } from '../../util/json.ts';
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
  upToLast,
  waitForIp,
  type Reading,
  type Visibility,
} from './stored-common.ts';
import { readDevices, readNics } from './stored-devices.ts';
import { blocksBeyondTemplate, readDrives } from './stored-drives.ts';
import { MASKED_PASSWORD } from './update.ts';

/** Attributes that are one key of PVE's, as it is. */
const PLAIN = {
  name: 'name',
  acpi: 'acpi',
  bios: 'bios',
  keyboard_layout: 'keyboard',
  kvm_arguments: 'args',
  machine: 'machine',
  tablet_device: 'tablet',
};

const VISIBILITY: Visibility = {
  unlessDefault: ['agent', 'cpu', 'memory', 'operating_system', 'smbios', 'vga'],
  // Disks are not, but they must all be declared: an edit of one detaches those that are not.
  always: ['disk', 'network_device', 'vga', 'watchdog'],
  quiet: [
    ...Object.keys(PLAIN),
    'description',
    'hook_script_file_id',
    'protection',
    'scsi_hardware',
    'tags',
    'template',
  ],
};

const CPU = { cores: 'cores', sockets: 'sockets', hotplugged: 'vcpus', numa: 'numa' };
const CPU_LIMITS = { limit: 'cpulimit', units: 'cpuunits', affinity: 'affinity', architecture: 'arch' };
export const DATA_FILES = Object.fromEntries(
  ['user', 'network', 'vendor', 'meta'].map((kind) => [`${kind}_data_file_id`, kind]),
);

const entriesOf = (reading: Reading): Record<string, string> =>
  reading.entries ?? Object.fromEntries(reading.guest.settings);

function readCpu(reading: Reading): JsonObject {
  const written = entryOf(reading, 'cpu') ?? (reading.entries ? '' : settingOf(reading.guest, 'cpu'));
  const { cputype, flags } = parseOptions(written, 'cputype');
  const entries = entriesOf(reading);
  return { ...named(entries, CPU), type: cputype, flags: flags?.split(';'), ...named(entries, CPU_LIMITS) };
}

function readMemory(reading: Reading): JsonObject {
  return {
    dedicated: settingOf(reading.guest, 'memory'),
    ...named(entriesOf(reading), { floating: 'balloon', hugepages: 'hugepages', keep_hugepages: 'keephugepages' }),
    shared: parseOptions(entryOf(reading, 'ivshmem') ?? '').size,
  };
}

function readAgent(reading: Reading): JsonObject[] {
  const { guest, entries, declared, prior } = reading;
  if (entries && entries.agent === undefined) return [];
  const [site, old] = [declared?.child('agent'), blockIn(prior.agent)];
  return [
    {
      ...named(optionsOf(guest, 'agent'), { enabled: 'enabled', trim: 'fstrim_cloned_disks', type: 'type' }),
      timeout: followHcl(reading, site, old, 'timeout'),
      wait_for_ip: waitForIp(site, old),
    },
  ];
}

function readAccount(reading: Reading): JsonObject[] {
  const [username, password, keys] = ['ciuser', 'cipassword', 'sshkeys'].map((key) => entryOf(reading, key));
  if ((username ?? password ?? keys) === undefined) return [];
  const lines = keys && (reading.entries ? decodePercents(keys) : keys).trim().split('\n');
  return [{ username, password: password && MASKED_PASSWORD, keys: lines || [] }];
}

function readInitialization(reading: Reading): JsonObject[] {
  const { guest, isClone } = reading;
  const drive = [...guest.drives.values()].find(({ kind }) => kind === 'cloudinit');
  const blocks = {
    dns: readDns(reading),
    ip_config: upToLast(deviceNumbers(reading, 'ipconfig')).map((number) =>
      readAddresses(optionsOf(guest, `ipconfig${number}`)),
    ),
    user_account: readAccount(reading),
  };
  const hasKey = ['cicustom', 'citype', 'ciupgrade'].some((key) => entryOf(reading, key) !== undefined);
  if (!drive && !hasKey && Object.values(blocks).every(({ length }) => length === 0)) return [];
  const shown = Object.entries(blocks).filter(([type]) => !isClone || declares(reading, 'initialization', type));
  return [
    {
      datastore_id: drive?.storage ?? '',
      interface: drive?.slot,
      file_format: /\.(\w+)$/.exec(drive?.volume ?? '')?.[1],
      ...named(optionsOf(guest, 'cicustom'), DATA_FILES),
      type: entryOf(reading, 'citype'),
      upgrade: settingOf(guest, 'ciupgrade'),
      ...Object.fromEntries(shown),
    },
  ];
}

/** What bpg stores for a VM after a refresh. */
export function storedVm(refresh: Refresh): JsonObject {
  const reading = readingOf(refresh);
  const { guest, declared, prior, isClone, fromTelmate } = reading;
  const nics = readNics(reading);
  const smbios = isClone ? declared?.child('smbios') : undefined;
  const read: JsonObject = {
    ...named(entriesOf(reading), PLAIN),
    // A refresh leaves these two alone if PVE lacks the key. The controller is then an LSI.
    scsi_hardware:
      entryOf(reading, 'scsihw') ?? (fromTelmate ? 'lsi' : followHcl(reading, declared, prior, 'scsi_hardware')),
    hotplug: entryOf(reading, 'hotplug') ?? followHcl(reading, declared, prior, 'hotplug'),
    ...readCommon(reading),
    on_boot: settingOf(guest, 'onboot'),
    pool_id: guest.pool,
    boot_order: bootOrderOf(guest),
    agent: readAgent(reading),
    cpu: [readCpu(reading)],
    memory: [readMemory(reading)],
    operating_system: [entryOf(reading, 'ostype')].flatMap((type) => (type ? [{ type }] : [])),
    ...readDrives(reading),
    network_device: nics,
    ...readDevices(reading),
    // A refresh does not read a clone's.
    ...(smbios && { smbios: [{ ...blockIn(prior.smbios), ...smbios.values() }] }),
    initialization: readInitialization(reading),
    mac_addresses: prior.mac_addresses ?? nics.map((nic) => nic.mac_address ?? ''),
    ipv4_addresses: prior.ipv4_addresses,
    ipv6_addresses: prior.ipv6_addresses,
    network_interface_names: prior.network_interface_names,
  };
  return asStored(reading, read, { ...VISIBILITY, always: [...VISIBILITY.always, ...blocksBeyondTemplate(reading)] });
}
