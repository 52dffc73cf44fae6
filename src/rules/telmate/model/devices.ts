import type { Drive, Nic, Options } from '../../../pve/guest.ts';
import { isFrom } from '../../../providers/releases.ts';
import { DRIVE_OPTIONS } from '../../../providers/telmate/names.ts';
import { isWithin, type AttributePath } from '../../../util/attribute-path.ts';
import type { Line, ProviderChange } from '../../change.ts';
import { UNKNOWN } from './values.ts';

/** A drive or NIC that the update adds, removes or alters. Its sides are paired by slot or number, not by position. */
export interface DeviceChange<Device> {
  before: Device | undefined;
  after: Device | undefined;
  /** What differs, for a device on both sides: `kind`, `size`, `storage`, `mac`, or an option by PVE's name. */
  fields: string[];
  /** What might differ, but the plan does not tell. */
  undecided: string[];
}

const same = (...names: string[]): [string, string][] => names.map((name) => [name, name]);
const all = (field: string, ...names: string[]): [string, string][] => names.map((name) => [name, field]);

/** The field that each attribute of a device's block feeds. */
const FIELD_OF_ATTRIBUTE = new Map([
  ...DRIVE_OPTIONS.flatMap(({ v2, v3, pve }) => all(pve, ...[v2, v3].filter((name) => name !== undefined))),
  ...same('format', 'size', 'storage', 'efitype', 'version', 'acl', 'mp', 'quota', 'ro', 'shared'),
  ...same('bridge', 'firewall', 'link_down', 'model', 'mtu', 'queues', 'rate', 'tag'),
  ...same('gw', 'gw6', 'ip', 'ip6', 'name', 'trunks', 'type'),
  ...all('pre-enrolled-keys', 'pre_enrolled_keys'),
  ...all('storage', 'cloudinit_cdrom_storage'),
  ...all('volume', 'disk_file', 'file', 'iso', 'passthrough', 'volume'),
  ...all('mac', 'hwaddr', 'macaddr'),
  ...all('kind', 'id', 'ignore', 'linked_disk_id', 'media', 'slot', 'storage_type'),
]);

export function fieldOf({ path }: Line): string | undefined {
  return FIELD_OF_ATTRIBUTE.get(String(path.at(-1)));
}

/** The oldest spelling of one disk and one NIC. From 2.9.12 it is accepted and ignored. */
export const FLAT_ATTRIBUTES = ['bridge', 'disk_gb', 'mac', 'nic', 'storage', 'storage_type', 'vlan'];

/** Whether pairing the devices accounts for a line. One for an attribute that tfpx does not know is real. */
export function isAccountedFor({ release }: ProviderChange, line: Line): boolean {
  if (FLAT_ATTRIBUTES.includes(String(line.path[0]))) return isFrom(release, '2.9.12');
  return typeof line.path.at(-1) === 'number' || fieldOf(line) !== undefined;
}

export function driveFields({ kind, storage = '', volume = '', format = 'raw', bytes, options }: Drive): Options {
  if (kind === 'cdrom') return { kind, volume };
  if (kind === 'cloudinit') return { kind, storage };
  return { kind, storage, volume, format, size: kind === 'disk' ? String(bytes ?? UNKNOWN) : '', ...options };
}

export function nicFields({ model = '', mac = '', options }: Nic): Options {
  return { model, mac, ...options };
}

/** Nothing, if the two are the same. */
export function compareDevices<Device extends Drive | Nic>(
  before: Device | undefined,
  after: Device | undefined,
  fieldsOf: (device: Device) => Options,
): DeviceChange<Device> | undefined {
  const device: DeviceChange<Device> = { before, after, fields: [], undecided: [] };
  if (!before || !after) return device;
  const [old, next] = [fieldsOf(before), fieldsOf(after)];
  const staysInPlace = isWithin(before.path ?? [], after.path ?? []);
  for (const field in next) old[field] ??= '';
  for (const field in old) {
    next[field] ??= '';
    const isUnknown = old[field] === UNKNOWN || next[field] === UNKNOWN;
    if (old[field] === next[field] && (staysInPlace || !isUnknown)) continue;
    (isUnknown ? device.undecided : device.fields).push(field);
  }
  return device.fields.length + device.undecided.length > 0 ? device : undefined;
}

/** The length of `disks[0].scsi[0].scsi1[0]`. */
export const TREE_SLOT_DEPTH = 6;

/** The lines of a device's block. An empty block has one line, which may stand for a block around it too. */
export function linesOfBlock(change: ProviderChange, path: AttributePath | undefined): Line[] {
  if (path?.[0] === undefined) return [];
  // In the tree, a drive has the whole block of its slot.
  const block = path.slice(0, TREE_SLOT_DEPTH);
  return change.linesAt(path[0]).filter((line) => isWithin(line.path, block) || isWithin(block, line.path));
}

/**
 * The lines that make a device's change, or only the change of `fields`.
 * In a list that shifts, a removed device has the lines at its old index, and any other those at its new one.
 */
export function linesOfDevice(
  change: ProviderChange,
  device: DeviceChange<Drive | Nic>,
  fields: readonly string[] = [...device.fields, ...device.undecided],
): Line[] {
  const { before, after } = device;
  const own = linesOfBlock(change, (after ?? before)?.path);
  if (!before || !after) return own;
  const telling = fields.includes('kind') ? [] : own.filter((line) => fields.includes(fieldOf(line) ?? ''));
  return telling.length > 0 ? telling : [...new Set([...own, ...linesOfBlock(change, before.path)])];
}
