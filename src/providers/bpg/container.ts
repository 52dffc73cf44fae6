import { stringIn, type JsonObject } from '../../util/json.ts';
import { setDrive, setNic } from '../../pve/devices.ts';
import type { RawOptions } from '../../pve/options.ts';
import { setSetting } from '../../pve/settings.ts';
import { GIBIBYTE, parseSize } from '../../pve/size.ts';
import { storageOf } from '../../pve/volumes.ts';
import { addressesIn, containerInitialization } from './initialization.ts';
import {
  COMMON_SECTIONS,
  numberedBlocks,
  optionsBlock,
  renamed,
  setting,
  settingsBlock,
  type Names,
  type Section,
} from './section.ts';
import { blockIn, blocksIn, scalarIn, stringsIn } from './values.ts';

const VOLUME_OPTIONS: Names = { acl: 'acl', quota: 'quota', replicate: 'replicate' };
const MOUNT_OPTIONS: Names = { ...VOLUME_OPTIONS, backup: 'backup', path: 'mp', read_only: 'ro', shared: 'shared' };

function volumeOptions(block: JsonObject, names: Names): RawOptions {
  return { ...renamed(block, names), mountoptions: stringsIn(block.mount_options).sort().join(';') };
}

const rootDisk: Section = {
  fields: [...Object.keys(VOLUME_OPTIONS), 'datastore_id', 'mount_options', 'path_in_datastore', 'size'],
  read(guest, value) {
    const disk = blockIn(value);
    if (!disk) return;
    setDrive(guest, {
      slot: 'rootfs',
      kind: 'disk',
      storage: stringIn(disk.datastore_id),
      volume: stringIn(disk.path_in_datastore) || undefined,
      bytes: typeof disk.size === 'number' ? disk.size * GIBIBYTE : undefined,
      options: volumeOptions(disk, VOLUME_OPTIONS),
      path: ['disk', 0],
    });
  },
};

const mountPoints: Section = {
  fields: [...Object.keys(MOUNT_OPTIONS), 'mount_options', 'size', 'volume'],
  read(guest, value) {
    blocksIn(value).forEach((mount, index) => {
      // `volume` is a folder of the node, a volume, or the storage on which to make one.
      const source = stringIn(mount.volume) ?? '';
      const isFolder = source.startsWith('/');
      const storage = storageOf(source);
      setDrive(guest, {
        slot: `mp${index}`,
        kind: isFolder ? 'host' : 'disk',
        storage: isFolder ? undefined : (storage ?? (source || undefined)),
        volume: isFolder || storage ? source : undefined,
        bytes: parseSize(stringIn(mount.size) ?? ''),
        options: volumeOptions(mount, MOUNT_OPTIONS),
        path: ['mount_point', index],
      });
    });
  },
};

const NIC_OPTIONS: Names = {
  bridge: 'bridge',
  firewall: 'firewall',
  mtu: 'mtu',
  name: 'name',
  rate_limit: 'rate',
  vlan_id: 'tag',
};

const nics: Section = {
  fields: [...Object.keys(NIC_OPTIONS), 'enabled', 'host_managed', 'mac_address'],
  read(guest, value, resource) {
    const addresses = addressesIn(blockIn(resource.initialization));
    blocksIn(value).forEach((nic, number) => {
      if (nic.enabled === false) return;
      const hostManaged = nic.host_managed === true || undefined;
      const options = { ...renamed(nic, NIC_OPTIONS), ...addresses[number], 'host-managed': hostManaged };
      setNic(guest, { number, mac: stringIn(nic.mac_address), options, path: ['network_interface', number] });
    });
  },
};

const cpuSettings = settingsBlock({ architecture: 'arch', cores: 'cores', limit: 'cpulimit' }, { cores: 1 });

const cpu: Section = {
  fields: [...cpuSettings.fields, 'units'],
  read(guest, value, resource) {
    cpuSettings.read(guest, value, resource);
    setSetting(guest, 'cpuunits', scalarIn(blockIn(value)?.units) || undefined);
  },
};

export const CONTAINER_SECTIONS: Record<string, Section> = {
  ...COMMON_SECTIONS,
  console: settingsBlock({ enabled: 'console', tty_count: 'tty', type: 'cmode' }),
  cpu,
  device_passthrough: numberedBlocks('dev', {
    deny_write: 'deny-write',
    gid: 'gid',
    mode: 'mode',
    path: 'path',
    uid: 'uid',
  }),
  disk: rootDisk,
  features: optionsBlock('features', {
    fuse: 'fuse',
    keyctl: 'keyctl',
    mknod: 'mknod',
    mount: 'mount',
    nesting: 'nesting',
  }),
  initialization: containerInitialization,
  memory: settingsBlock({ dedicated: 'memory', swap: 'swap' }, { swap: 0 }),
  mount_point: mountPoints,
  network_interface: nics,
  operating_system: settingsBlock({ type: 'ostype' }),
  start_on_boot: setting('onboot'),
  unprivileged: setting('unprivileged'),
};
