import type { AttributePath } from '../../util/attribute-path.ts';
import { objectsIn, type JsonObject } from '../../util/json.ts';
import type { Guest } from '../../pve/guest.ts';
import { setDrive, setNic } from '../../pve/devices.ts';
import type { RawOptions } from '../../pve/options.ts';
import { setSetting } from '../../pve/settings.ts';
import { parseSize } from '../../pve/size.ts';
import { PLACEMENT, plainSetting, type Part } from './part.ts';
import { blockIn, nonZero, numberIn, textIn } from './values.ts';

const SAME_NAME = [
  'arch',
  'cmode',
  'console',
  'cores',
  'cpulimit',
  'cpuunits',
  'description',
  'hookscript',
  'hostname',
  'memory',
  'nameserver',
  'onboot',
  'ostype',
  'protection',
  'searchdomain',
  'startup',
  'swap',
  'tags',
  'template',
  'tty',
  'unprivileged',
];
const FEATURES = ['fuse', 'keyctl', 'mknod', 'mount', 'nesting'];
const MOUNT_OPTIONS = ['acl', 'backup', 'mp', 'quota', 'replicate', 'ro', 'shared'];
const NIC_OPTIONS = ['bridge', 'firewall', 'gw', 'gw6', 'ip', 'ip6', 'mtu', 'name', 'rate', 'tag', 'trunks', 'type'];

export const MOUNTS: Part = { attributes: ['rootfs', 'mountpoint'], read: readMounts };

export const CONTAINER_NICS: Part = { attributes: ['network'], read: readNics };

export const CONTAINER_PARTS: readonly Part[] = [
  ...PLACEMENT,
  ...SAME_NAME.map((name) => plainSetting(name)),
  MOUNTS,
  CONTAINER_NICS,
  {
    attributes: ['features'],
    read: (container, guest) => setSetting(guest, 'features', sentOptions(blockIn(container.features) ?? {}, FEATURES)),
  },
];

/** No release sends a container's option that is false, 0 or "". */
function sentOptions(block: JsonObject, names: readonly string[]): RawOptions {
  return Object.fromEntries(names.map((name) => [name, nonZero(block[name])]));
}

function readMounts(container: JsonObject, guest: Guest): void {
  const root = blockIn(container.rootfs);
  if (root) readMount(root, 'rootfs', ['rootfs', 0], guest);
  for (const [position, mount] of objectsIn(container.mountpoint).entries()) {
    readMount(mount, `mp${numberIn(mount.slot) ?? position}`, ['mountpoint', position], guest);
  }
}

function readMount(mount: JsonObject, slot: string, path: AttributePath, guest: Guest): void {
  const [storage, size, volume] = [textIn(mount.storage), textIn(mount.size), textIn(mount.volume)];
  const options = sentOptions(mount, MOUNT_OPTIONS);
  if (volume?.startsWith('/')) setDrive(guest, { slot, path, kind: 'host', volume, options });
  else setDrive(guest, { slot, path, kind: 'disk', storage, volume, bytes: parseSize(size ?? '', 'G'), options });
}

/** A block is written to the NIC of its position. Its `id` is only read. */
function readNics(container: JsonObject, guest: Guest): void {
  for (const [number, nic] of objectsIn(container.network).entries()) {
    setNic(guest, {
      number,
      path: ['network', number],
      mac: textIn(nic.hwaddr),
      options: sentOptions(nic, NIC_OPTIONS),
    });
  }
}
