import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { Json } from '../../util/json.ts';
import type { Release } from '../releases.ts';
import { has, hasOnly } from './behaviour.ts';
import type { Edit } from './edit.ts';
import { addressesIn } from './initialization.ts';
import { blockIn, blocksIn, fieldOf } from './values.ts';

const isEmpty = (value: Json | undefined): boolean => !value || (Array.isArray(value) && value.length === 0);

const CLOUD_INIT_KEYS = new Map([
  ['initialization.dns.domain', 'searchdomain'],
  ['initialization.dns.server', 'nameserver'],
  ['initialization.dns.servers', 'nameserver'],
  ['initialization.user_account.keys', 'sshkeys'],
  ['initialization.user_account.password', 'cipassword'],
  ['initialization.user_account.username', 'ciuser'],
]);

function keptCloudInitKey(edit: Edit, path: AttributePath): string | undefined {
  const [, , part, index] = path;
  const block = blockIn(edit.after.initialization);
  if (edit.isUncertain(...path.slice(0, 3)) && valueAt(edit.after, path.slice(0, 4)) !== undefined) return undefined;
  if (part === 'ip_config') {
    const addresses = addressesIn(block)[Number(index)];
    const isBlank = !addresses || (!edit.hidesValues && !Object.values(addresses).some(Boolean));
    return isBlank ? `ipconfig${index}` : undefined;
  }
  const key = CLOUD_INIT_KEYS.get(fieldOf(path));
  const inner = blockIn(block?.[String(part)]);
  if (!block) return key ?? '';
  if (!inner || !key) return key;
  if (key === 'nameserver') return isEmpty(inner.server) && isEmpty(inner.servers) ? key : undefined;
  if (key === 'ciuser' && !has(edit.release, 'skipsBlankLogin')) return undefined;
  return isEmpty(inner[String(path[4])]) ? key : undefined;
}

function keptVmKey(edit: Edit, path: AttributePath): string | undefined {
  const { release, after } = edit;
  const [name = '', , field] = path;
  if (name === 'initialization') return keptCloudInitKey(edit, path);
  if (name === 'cpu' || name === 'memory') {
    if (!isEmpty(valueAt(after, path))) return undefined;
    if (field === 'architecture' && has(release, 'leavesArchitecture')) return 'arch';
    if (field === 'units' && has(release, 'leavesCpuUnits')) return 'cpuunits';
    return field === 'shared' ? 'ivshmem' : undefined;
  }
  if (blockIn(after[name])) return undefined;
  if (name === 'vga') return has(release, 'leavesRemovedVga') ? 'vga' : undefined;
  return name === 'efi_disk' ? 'efidisk0' : name === 'rng' ? 'rng0' : undefined;
}

function keptContainerKey(
  { release, after, hidesValues }: Edit,
  [name = '', index]: AttributePath,
): string | undefined {
  if (name === 'features') {
    const block = blockIn(after.features);
    const isAllOff = !block || (!hidesValues && Object.values(block).every(isEmpty));
    return isAllOff && !has(release, 'turnsFeaturesOff') ? name : undefined;
  }
  const prefix = name === 'mount_point' ? 'mp' : name === 'device_passthrough' ? 'dev' : undefined;
  return prefix && Number(index) >= blocksIn(after[name]).length ? `${prefix}${index}` : undefined;
}

/**
 * The key that PVE keeps although the value at `path` is removed, because the provider sends no delete for it.
 * It is '' for the cloud-init drive, and nothing if the line is no such removal.
 */
export function keyLeftBehind(edit: Edit, path: AttributePath): string | undefined {
  return edit.kind === 'vm' ? keptVmKey(edit, path) : keptContainerKey(edit, path);
}

/** Why a release never sends a disk's attribute for a disk in this slot, new or not. */
export function whyDiskOptionIsDropped(slot: string, name: unknown): string | undefined {
  if (name === 'ssd' && slot.startsWith('virtio')) return 'a VirtIO disk cannot be marked as an SSD';
  if (name === 'iothread' && /^(ide|sata)/.test(slot)) return 'an IDE or SATA disk cannot have an I/O thread';
  return undefined;
}

/** Why an update does not apply a new value of this attribute to a disk that exists. */
export function whyDiskEditIsDropped(release: Release, slot: string, name: unknown): string | undefined {
  if (name === 'file_format' && has(release, 'addsDisksInPlace')) return 'the provider never converts a disk';
  if (name === 'import_from') return 'an image is only imported into a new disk';
  if (name === 'path_in_datastore') return 'the provider keeps the volume that is in the slot';
  if ((name === 'discard' || name === 'iothread' || name === 'ssd') && !has(release, 'sendsAllDiskOptions')) {
    return 'before 0.49.0 an update sends only the cache mode and the limits of a disk';
  }
  return whyDiskOptionIsDropped(slot, name);
}

/** Why an update does not apply a new value of a field outside a VM's disks. */
export function whyEditIsDropped(kind: Edit['kind'], release: Release, field: string): string | undefined {
  if (kind === 'vm') {
    if (field === 'smbios.sku') return 'the provider looks for it under another name';
    const ignoresUpgrade = hasOnly(release, 'ignoresUpgradeFlag', 'sendsUpgradeFlag');
    return field === 'initialization.upgrade' && ignoresUpgrade
      ? 'releases from 0.57.0 to 0.74.1 ignore it'
      : undefined;
  }
  if (field === 'start_on_boot' && !has(release, 'sendsStartOnBoot')) return 'before 0.95.0 only a create sends it';
  if (field === 'mount_point.size' && !has(release, 'replacesForMountPoint')) {
    return 'the provider never resizes a mount point';
  }
  const isName = field === 'initialization.hostname' || field.startsWith('initialization.dns.');
  return isName && hasOnly(release, 'dropsContainerNames', 'sendsContainerNames')
    ? 'releases from 0.74.1 to 0.85.0 do not notice that it changed'
    : undefined;
}
