import type { Guest } from '../../../pve/guest.ts';
import { BUSES } from '../../../pve/volumes.ts';
import { isFrom, type Release } from '../../../providers/releases.ts';
import { isIn, RC1, V2, V3 } from '../../../providers/telmate/behaviour.ts';
import { readDrives, writtenSlot } from '../../../providers/telmate/drives.ts';
import { readTelmateGuest } from '../../../providers/telmate/guest.ts';
import type { Part } from '../../../providers/telmate/part.ts';
import { blockIn } from '../../../providers/telmate/values.ts';
import { DRIVES } from '../../../providers/telmate/vm.ts';
import { childOf } from '../../../terraform/marks.ts';
import { valueAt, type AttributePath } from '../../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../util/json.ts';
import type { Side } from '../../change.ts';

/** Stands in for a value that is set, but that neither the plan nor the HCL tells. It equals no real value. */
export const UNKNOWN = '\0unknown';

/** A copy of `value` with `fill(path)` wherever `marks` holds `true`. */
export function fillMarked(
  value: Json | undefined,
  marks: Json | undefined,
  path: AttributePath,
  fill: (path: AttributePath) => Json | undefined,
): Json | undefined {
  if (marks === true) return fill(path);
  if (Array.isArray(marks) && marks.length > 0) {
    const items = Array.isArray(value) ? value : [];
    return Array.from({ length: Math.max(items.length, marks.length) }, (_, index) => {
      return fillMarked(items[index], marks[index], [...path, index], fill) ?? null;
    });
  }
  if (!isJsonObject(marks)) return value;
  const copy = isJsonObject(value) ? { ...value } : {};
  for (const name in marks) copy[name] = fillMarked(childOf(value, name), marks[name], [...path, name], fill);
  return copy;
}

/** The attributes of one part, with the keys by which the readers know the release. HCL and plan text lack those. */
export function pick(part: Part, release: Release, valueOf: (name: string) => Json | undefined): JsonObject {
  const values: JsonObject = {};
  for (const name of part.attributes) {
    const value = valueOf(name);
    if (value !== undefined) values[name] = value;
  }
  if (isFrom(release, '2.9.12')) values.hostpci ??= null;
  if (isIn(release, V3)) values.disks ??= null;
  if (isFrom(release, '3.0.1-rc4')) values.ciupgrade ??= null;
  return values;
}

/** Reads one part as the release does: from state (`before`), or to send it (`after`). */
export function readPart(type: string, release: Release, part: Part, values: JsonObject, side: Side): Guest {
  if (part !== DRIVES) return readTelmateGuest(type, values, [part]);
  const guest = readTelmateGuest(type, values, []);
  if (isIn(release, RC1)) {
    readDrives({ ...values, disk: null }, guest);
    // This release always puts a CD drive there.
    if (!guest.drives.has('ide2'))
      guest.drives.set('ide2', { slot: 'ide2', kind: 'cdrom', volume: 'none', options: {}, path: ['iso'] });
  } else readDrives(values, guest, side === 'after' && isIn(release, V2) ? writtenSlot : undefined);
  return guest;
}

const LAYOUT =
  /^(cdrom|cloudinit|disks?|efidisk|id|ide\d*|ignore|mountpoint|network|passthrough|rootfs|sata\d*|scsi\d*|slot|tpm_state|type|virtio\d*)$/;

/** Whether something unknown decides which drives or NICs there are, and not only what they are like. */
export function hasUnknownLayout(value: Json | undefined, name = ''): boolean {
  if (typeof value !== 'object' || value === null) return value === UNKNOWN && LAYOUT.test(name);
  if (Array.isArray(value)) return value.some((block) => block === UNKNOWN || hasUnknownLayout(block));
  for (const inner in value) if (hasUnknownLayout(value[inner], inner)) return true;
  return false;
}

/** Caches what several rules need to know of one change or one block. */
export function memoized<Subject extends object, Result>(
  compute: (subject: Subject) => Result,
): (subject: Subject) => Result {
  // Subjects are checked one at a time, so the latest is the only one that is asked for again.
  let latest: { subject: Subject; result: Result } | undefined;
  return (subject) => {
    if (latest?.subject !== subject) latest = { subject, result: compute(subject) };
    return latest.result;
  };
}

/** A copy of `root` with one value replaced. */
export function withValue(root: Json | undefined, [step, ...rest]: AttributePath, value: Json): Json {
  if (step === undefined) return value;
  const inner = withValue(valueAt(root, [step]), rest, value);
  if (typeof step === 'string') return { ...(isJsonObject(root) ? root : {}), [step]: inner };
  return Object.assign(Array.isArray(root) ? [...root] : [], { [step]: inner });
}

/** The paths of the `cdrom` blocks in a `disks` tree that set nothing. */
export function emptyCdromsIn(disks: Json | undefined): AttributePath[] {
  const paths: AttributePath[] = [];
  const tree = blockIn(disks);
  for (const bus of BUSES) {
    const slots = blockIn(tree?.[bus]);
    for (const slot in slots) {
      const cdrom = blockIn(blockIn(slots[slot])?.cdrom);
      if (cdrom && !cdrom.iso && (cdrom.passthrough ?? null) === null)
        paths.push(['disks', 0, bus, 0, slot, 0, 'cdrom', 0]);
    }
  }
  return paths;
}
