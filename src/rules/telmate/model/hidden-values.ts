import { isIn, SLOT_LIST } from '../../../providers/telmate/behaviour.ts';
import { DRIVE_OPTIONS } from '../../../providers/telmate/names.ts';
import type { Part } from '../../../providers/telmate/part.ts';
import { isZero } from '../../../providers/telmate/values.ts';
import { objectsIn, type JsonObject } from '../../../util/json.ts';
import type { ProviderChange } from '../../change.ts';
import { hiddenValue } from './request.ts';
import { hasUnknownLayout, UNKNOWN } from './values.ts';

/** Blocks of a list that Terraform pairs by position, and the provider by `key`. */
interface KeyedList {
  key: string;
  /** Enough of the attributes to leave a device undecided while they are unknown. */
  attributes: readonly string[];
  defaults?: JsonObject;
  /** The computed attribute that stays at its position when the blocks shift. */
  inherited?: string;
}

const LISTS: Record<string, KeyedList> = {
  disk: {
    key: 'slot',
    attributes: ['disk_file', 'format', 'iso', 'size', 'storage', ...DRIVE_OPTIONS.flatMap(({ v3 }) => v3 ?? [])],
    defaults: { backup: true },
  },
  mountpoint: { key: 'slot', attributes: ['mp', 'size', 'storage'], inherited: 'volume' },
  network: { key: 'id', attributes: ['bridge', 'model'], inherited: 'macaddr' },
};

/** Fills in what plan text left out, where a verdict depends on it. What it hides is the same on both sides. */
export function revealHidden(change: ProviderChange, part: Part, before: JsonObject, after: JsonObject): void {
  for (const name of part.attributes) {
    const list = name === 'disk' && !isIn(change.release, SLOT_LIST) ? undefined : LISTS[name];
    if (list && Array.isArray(before[name]) && Array.isArray(after[name])) {
      const [old, next] = [objectsIn(before[name]), objectsIn(after[name])];
      const shared = next.map((block, position) => {
        const earlier = old[position];
        if (!earlier) return {};
        const inherited = list.inherited ? { [list.inherited]: `at position ${position}` } : {};
        const isShifted = earlier[list.key] !== block[list.key];
        if (isShifted) return { ...inherited, ...hiddenOfShifted(change, name, list, block) };
        return name === 'disk' ? (declaredKind(change, block) ?? impliedKind(earlier, block)) : {};
      });
      before[name] = old.map((block, position) => ({ ...shared[position], ...block }));
      after[name] = next.map((block, position) => ({ ...shared[position], ...block }));
    } else if (!(name in change.before || name in change.after)) {
      // The meaning of `balloon` depends on `memory`, so that must not fall back on its default.
      const value = hiddenValue(change, name) ?? (name === 'memory' ? UNKNOWN : undefined);
      if (value !== undefined && typeof value !== 'object') before[name] = after[name] = value;
    }
  }
}

/** A shifted block stands for two devices. What it hides of the old one is what the HCL gives the new one. */
function hiddenOfShifted(change: ProviderChange, name: string, list: KeyedList, block: JsonObject): JsonObject {
  const declared = objectsIn(hiddenValue(change, name)).find((each) => each[list.key] === block[list.key]);
  return declared
    ? { ...list.defaults, ...declared }
    : Object.fromEntries(list.attributes.map((each) => [each, UNKNOWN]));
}

/** The slot and type of a `disk` entry that hides them, if only one block of the HCL has the values that it shows. */
function declaredKind(change: ProviderChange, entry: JsonObject): JsonObject | undefined {
  const shown = Object.keys(entry).filter((name) => name !== 'id' && !isZero(entry[name]));
  const fitting = objectsIn(hiddenValue(change, 'disk')).filter((block) =>
    shown.every((name) => block[name] === entry[name]),
  );
  const [block] = fitting;
  if (!block || shown.length === 0 || fitting.length > 1 || hasUnknownLayout(block)) return undefined;
  return { slot: block.slot, type: block.type, passthrough: block.passthrough };
}

/** A `disk` entry with a hidden type reads as a disk, unless what it shows rules that out. */
function impliedKind(old: JsonObject, next: JsonObject): JsonObject {
  if (old.iso || next.iso) return { type: 'cdrom' };
  if (old.disk_file || next.disk_file) return { passthrough: true };
  // A refresh gives every disk a format.
  return old.format === null ? { type: 'cloudinit' } : {};
}
