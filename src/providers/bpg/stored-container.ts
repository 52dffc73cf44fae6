import type { Nic } from '../../pve/guest.ts';
import { optionsOf } from '../../pve/settings.ts';
import { formatSize } from '../../pve/size.ts';
import { mountsInOrder } from '../../pve/volumes.ts';
import { blockIn, type JsonObject } from '../../util/json.ts';
import type { Refresh } from '../refresh.ts';
import { asStored, initialization, type Visibility } from './stored-common.ts';
import { wholeGibibytes } from './stored-drives.ts';

const VISIBILITY: Visibility = {
  unlessDefault: ['console', 'cpu', 'features', 'memory', 'operating_system'],
  always: ['idmap', 'startup'],
  quiet: ['description', 'hook_script_file_id', 'protection', 'start_on_boot', 'tags', 'template', 'unprivileged'],
};

export const hasAddress = ({ options: { ip, gw, ip6, gw6 } }: Nic): boolean => (ip ?? gw ?? ip6 ?? gw6) !== undefined;

function volumes(refresh: Refresh): JsonObject {
  const root = refresh.guest.drives.get('rootfs');
  const own = root && { size: wholeGibibytes(root.bytes ?? 0), path_in_datastore: root.volume };
  return {
    disk: root ? [refresh.device('disk', refresh.driveOptions(root), own)] : [],
    mount_point: mountsInOrder(refresh.guest).map((drive) => {
      const { volume, storage, bytes } = drive;
      const options = { size: bytes ? formatSize(bytes) : '', ...refresh.driveOptions(drive) };
      return refresh.device('mount_point', options, { volume: volume ?? storage, path_in_datastore: volume });
    }),
  };
}

function idMap(refresh: Refresh): JsonObject[] {
  const lines = refresh.text('lxc.idmap')?.split('\n') ?? [];
  return lines.map((line) => {
    const [kind, inside, outside, size] = line.trim().split(/\s+/);
    return { type: `${kind}id`, container_id: inside, host_id: outside, size };
  });
}

/** What bpg stores for a container after a refresh. */
export function storedContainer(refresh: Refresh): JsonObject {
  const { guest, prior } = refresh;
  const read = refresh.attributes([...VISIBILITY.unlessDefault, 'initialization']);
  const nics = refresh.nics();
  const addresses = nics.filter(hasAddress).map(({ options }) => options);
  const devices = refresh.numbersOf('dev').map((number) => optionsOf(guest, `dev${number}`));
  refresh.override(read, {
    initialization: [initialization(refresh, blockIn(read.initialization) ?? {}, addresses)],
    ...volumes(refresh),
    network_interface: nics.map(({ options }) => refresh.device('network_interface', options)),
    device_passthrough: devices.map((options) => refresh.device('device_passthrough', options)),
    ...(refresh.isFirst && { pool_id: guest.pool }),
    idmap: idMap(refresh),
    ipv4: prior.ipv4 ?? {},
    ipv6: prior.ipv6 ?? {},
  });
  // Without PVE's key, the provider compares two types of boolean, and never finds the console at its default.
  const isMisjudged = (type: string): boolean => type === 'console' && !refresh.inferred && !refresh.text('console');
  const unlessDefault = VISIBILITY.unlessDefault.filter((type) => !isMisjudged(type));
  return asStored(refresh, read, { ...VISIBILITY, unlessDefault });
}
