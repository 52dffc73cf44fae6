import { readGuest } from '../../providers/index.ts';
import { newestRelease } from '../../providers/releases.ts';
import { DRIVE_OPTIONS, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { isWithin, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import { isUnset } from '../engine/state/conform.ts';
import type { Instance } from '../engine/route.ts';

/** The places where an attribute's value may now be, besides its own. */
const SUCCESSORS = new Map<string | number | undefined, AttributePath[]>([
  ['desc', [['description']]],
  ['onboot', [['start_at_node_boot']]],
  ['startup', [['startup_shutdown']]],
  ['vm_state', [['power_state']]],
  ['cpu', [['cpu', 0, 'type'], ['cpu_type']]],
  ['cpu_type', [['cpu', 0, 'type']]],
  ['vcpus', [['cpu', 0, 'vcores']]],
  ...['cores', 'sockets', 'numa'].map((name): [string, AttributePath[]] => [name, [['cpu', 0, name]]]),
]);

const DRIVE_SETTINGS = new Map<string | number | undefined, string | undefined>([
  ...DRIVE_OPTIONS.map(({ v2, v3 }) => [v2 ?? v3, v3] as const),
  ['cloudinit_cdrom_storage', 'storage'],
  ['disk_gb', 'size'],
]);

/** Where a value of the old VM is in the new attributes. */
export function moveVmPath(
  path: AttributePath,
  { recorded }: Instance,
  attributes: JsonObject,
): AttributePath | undefined {
  const drive = [...(recorded?.drives.values() ?? [])].find((each) => each.path && isWithin(path, each.path));
  const last = path.at(-1);
  if (drive) {
    const place = readGuest(VM_TYPE, attributes, newestRelease('telmate'), ['disks']).drives.get(drive.slot)?.path;
    return place && (typeof last === 'string' ? [...place, DRIVE_SETTINGS.get(last) ?? last] : place);
  }
  if (path.length > 1) return path;
  const places = [...(SUCCESSORS.get(last) ?? []), ...(last === 'disk' ? [['disks']] : [])];
  const stays = last !== 'cpu' && !isUnset(valueAt(attributes, path));
  return (stays ? undefined : places.find((place) => (valueAt(attributes, place) ?? null) !== null)) ?? path;
}
