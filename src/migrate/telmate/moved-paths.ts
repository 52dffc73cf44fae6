import { pathToField } from '../../providers/fields.ts';
import { readGuest } from '../../providers/index.ts';
import { newestRelease } from '../../providers/releases.ts';
import { DRIVE_OPTIONS, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { telmateFields } from '../../providers/telmate/fields.ts';
import { isWithin, valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import { oncePerValue } from '../../util/memo.ts';
import { isUnset } from '../engine/state/conform.ts';
import type { Instance } from '../engine/route.ts';

/** The places where an attribute's value may now be, newest first. */
const placesOf = oncePerValue((name: string): readonly AttributePath[] => {
  const names = telmateFields(VM_TYPE, newestRelease('telmate')).at(name)?.names ?? [];
  const later = { startup: ['startup_shutdown'], disk: ['disks'] }[name] ?? names.slice(names.indexOf(name) + 1);
  return later.map(pathToField).reverse();
});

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
  const places = placesOf(String(last));
  const stays = last !== 'cpu' && !isUnset(valueAt(attributes, path));
  return (stays ? undefined : places.find((place) => (valueAt(attributes, place) ?? null) !== null)) ?? path;
}
