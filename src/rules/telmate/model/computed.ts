import type { Release } from '../../../providers/releases.ts';
import { isIn } from '../../../providers/telmate/behaviour.ts';
import { CONTAINER_TYPE } from '../../../providers/telmate/values.ts';
import type { AttributePath } from '../../../util/attribute-path.ts';

/** No configuration can set these. */
const READ_ONLY = new Set([
  ...['current_node', 'default_ipv4_address', 'default_ipv6_address', 'id', 'linked_vmid', 'reboot_required'],
  ...['ssh_host', 'ssh_port', 'unused', 'unused_disk', 'disk.id', 'disk.linked_disk_id', 'disks.id'],
  ...['disks.linked_disk_id'],
]);

const FILLED_IN = {
  vm: new Set([
    ...['boot', 'bootdisk', 'nameserver', 'scsihw', 'searchdomain', 'smbios', 'smbios.uuid', 'tags', 'vmid'],
    ...['network.macaddr', 'network.queues', 'network.rate', 'efidisk', 'efidisk.efitype', 'efidisk.format'],
    ...['efidisk.pre_enrolled_keys'],
  ]),
  v2: new Set(['disk.file', 'disk.format', 'disk.media', 'disk.slot', 'disk.storage_type', 'disk.volume']),
  container: new Set([
    ...['mountpoint.file', 'mountpoint.volume', 'network.hwaddr', 'network.id', 'network.tag', 'network.trunks'],
    ...['network.type', 'ostype', 'rootfs.volume', 'tags', 'vmid'],
  ]),
};

/** The outermost and the innermost name: `disks.id`. */
function shortName(path: AttributePath): string {
  return path.length > 1 ? `${path[0]}.${path.at(-1)}` : String(path[0]);
}

export function isReadOnly(path: AttributePath): boolean {
  return READ_ONLY.has(shortName(path));
}

/** Whether the provider works the value out for a new guest whose configuration leaves it out. */
export function isFilledIn(type: string, release: Release, path: AttributePath): boolean {
  const name = shortName(path);
  if (READ_ONLY.has(name)) return true;
  if (type === CONTAINER_TYPE) return FILLED_IN.container.has(name);
  // 3.0.1-rc1 keeps the 2.x block.
  return FILLED_IN.vm.has(name) || (FILLED_IN.v2.has(name) && isIn(release, { upTo: '3.0.1-rc1' }));
}
