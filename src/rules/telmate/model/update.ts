import type { Drive, Nic } from '../../../pve/guest.ts';
import { isIn, V2, V3 } from '../../../providers/telmate/behaviour.ts';
import { CONTAINER_NICS, MOUNTS } from '../../../providers/telmate/container.ts';
import { partOf } from '../../../providers/telmate/guest.ts';
import type { Part } from '../../../providers/telmate/part.ts';
import { removesUndeclared } from '../../../providers/telmate/sending.ts';
import { VM_TYPE } from '../../../providers/telmate/values.ts';
import { DRIVES, FIRMWARE, NICS } from '../../../providers/telmate/vm.ts';
import type { Line, ProviderChange } from '../../change.ts';
import {
  compareDevices,
  driveFields,
  isAccountedFor,
  linesOfBlock,
  linesOfDevice,
  nicFields,
  type DeviceChange,
} from './devices.ts';
import { compareSettings, type SettingChange } from './settings.ts';
import { sidesOf, type Sides } from './sides.ts';
import { hasUnknownLayout, memoized, readPart } from './values.ts';

const DEVICE_PARTS = new Set([DRIVES, FIRMWARE, NICS, MOUNTS, CONTAINER_NICS]);

const isBlankOnBothSides = ({ path, before, after, unknown, inexact }: Line): boolean =>
  path.length === 1 && (before ?? '') === '' && (after ?? '') === '' && !unknown && !inexact;

/**
 * What a change does to the guest: both sides read into the guest model, the new one as the release sends it.
 * Only the parts that have changed lines are read. Rules explain what it finds, and no line is noise unless it is idle here.
 */
export class Update {
  /** The lines that leave the guest as it is. */
  readonly idle = new Set<Line>();
  /** The idle lines that ask for something new, which the provider never sends. */
  readonly unsent = new Set<Line>();
  readonly settings: SettingChange[] = [];
  readonly drives: DeviceChange<Drive>[] = [];
  readonly nics: DeviceChange<Nic>[] = [];
  /** The disks that are asked to shrink. In `drives`, they do so only on a release that swaps in a new one. */
  readonly shrinking: DeviceChange<Drive>[] = [];

  constructor(private readonly change: ProviderChange) {
    const linesByPart = new Map<Part, Line[]>();
    for (const line of change.lines) {
      const part = partOf(change.type, String(line.path[0]));
      if (part && !linesByPart.get(part)?.push(line)) linesByPart.set(part, [line]);
    }
    for (const [part, lines] of linesByPart) this.judgePart(part, lines);
  }

  private judgePart(part: Part, lines: Line[]): void {
    // A replacement has dozens of these, and they need no reading.
    if (lines.every(isBlankOnBothSides)) return lines.forEach((line) => this.idle.add(line));
    const sides = sidesOf(this.change, part);
    const sent = sides.unsent.length > 0 ? lines.filter((line) => !sides.unsent.includes(line)) : lines;
    const kept = [...sides.unsent];
    let effective: Line[];
    if (!DEVICE_PARTS.has(part)) {
      const outcome = compareSettings(this.change, part, sides, sent);
      this.settings.push(...outcome.changes);
      kept.push(...outcome.kept);
      effective = outcome.effective;
    } else if (lines.some((line) => line.unknown) && hasUnknownLayout(sides.after)) effective = lines;
    else {
      const unaccounted = sent.filter((line) => !isAccountedFor(this.change, line));
      effective = [...this.compareDevices(part, sides, kept), ...unaccounted];
    }
    const matters = new Set(effective);
    for (const line of lines) if (!matters.has(line) && !line.unknown && !line.inexact) this.idle.add(line);
    for (const line of kept) if (this.idle.has(line)) this.unsent.add(line);
  }

  /** Returns the lines that alter a device, and adds to `kept` those of the devices that stay undeclared. */
  private compareDevices(part: Part, sides: Sides, kept: Line[]): Line[] {
    const { change } = this;
    const { type, release } = change;
    const before = readPart(type, release, part, sides.before, 'before');
    const after = readPart(type, release, part, sides.after, 'after');
    const effective: Line[] = [];
    const stays = (key: string, old: Drive | Nic | undefined, next: Drive | Nic | undefined): boolean => {
      if (next || (removesUndeclared(type, release, key) && !(part === DRIVES && isIn(release, V2)))) return false;
      kept.push(...linesOfBlock(change, old?.path));
      return true;
    };

    for (const slot of new Set([...before.drives.keys(), ...after.drives.keys()])) {
      const [old, next] = [before.drives.get(slot), after.drives.get(slot)];
      const drive = next?.kind === 'ignored' || stays(slot, old, next) ? undefined : this.compareDrives(old, next);
      if (drive) effective.push(...linesOfDevice(change, drive));
      if (drive) this.drives.push(drive);
    }
    for (const number of new Set([...before.nics.keys(), ...after.nics.keys()])) {
      const [old, next] = [before.nics.get(number), after.nics.get(number)];
      const nic = stays(`net${number}`, old, next) ? undefined : compareDevices(old, next, nicFields);
      if (nic) effective.push(...linesOfDevice(change, nic));
      if (nic) this.nics.push(nic);
    }
    return effective;
  }

  private compareDrives(before: Drive | undefined, after: Drive | undefined): DeviceChange<Drive> | undefined {
    const drive = compareDevices(before, after, driveFields);
    if (!drive || before?.bytes === undefined || after?.bytes === undefined || after.bytes >= before.bytes)
      return drive;
    this.shrinking.push(drive);
    const { type, release } = this.change;
    return type === VM_TYPE && isIn(release, V3)
      ? drive
      : compareDevices(before, { ...after, bytes: before.bytes }, driveFields);
  }
}

export const updateOf = memoized((change: ProviderChange) => new Update(change));

/** The idle lines under these attributes (by default, all) that no rule has claimed yet. */
export function idleLines(change: ProviderChange, attributes?: readonly string[]): Line[] {
  const { idle } = updateOf(change);
  if (idle.size === 0) return [];
  const lines = attributes?.flatMap((name) => change.linesAt(name)) ?? change.lines;
  return lines.filter((line) => idle.has(line) && change.verdictOf(line) === undefined);
}
