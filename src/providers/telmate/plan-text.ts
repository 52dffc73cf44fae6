import { hiddenVolume } from '../../pve/volumes.ts';
import { fillMarked, hasMark, UNKNOWN_TEXT } from '../../terraform/marks.ts';
import type { ResourceConfig } from '../../terraform/resource-config.ts';
import { childOf } from '../../util/attribute-path.ts';
import { isZero, objectsIn, type Json, type JsonObject } from '../../util/json.ts';
import { plannedValue } from '../edit.ts';
import type { PlannedChange, Sides } from '../provider.ts';
import { DRIVE_OPTIONS } from './device-fields.ts';
import { telmateFields } from './fields.ts';
import { has } from './releases.ts';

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

const DEVICE_BLOCKS = ['disk', 'disks', 'mountpoint', 'network', 'rootfs'];

export function configuredValue(config: Pick<ResourceConfig, 'values' | 'unknown'>, name: string): Json | undefined {
  const marks = childOf(config.unknown, name);
  return hasMark(marks) ? fillMarked(config.values[name], marks, [name], () => UNKNOWN_TEXT) : config.values[name];
}

function hasSay({ config }: PlannedChange, name: string): boolean {
  return config?.ignoreChanges.every((path) => path.length > 0 && path[0] !== name) ?? false;
}

/** What the HCL says of an attribute that plan text leaves out, if the HCL has a say in it. */
export function hiddenValue(change: PlannedChange, name: string): Json | undefined {
  return change.config && hasSay(change, name) ? configuredValue(change.config, name) : undefined;
}

/** All of an attribute's new value, with `UNKNOWN_TEXT` for what neither the plan nor the HCL tells. */
export function wholeValue(change: PlannedChange, name: string): Json | undefined {
  const { hidden } = change.resource;
  const planned = (): Json | undefined => plannedValue(change, telmateFields(change.type, change.release), name);
  if (!hidden || (change.action === 'create' && !change.resource.forgetsOld)) return planned();
  if (!DEVICE_BLOCKS.includes(name)) return name in change.after ? planned() : hiddenValue(change, name);
  const hidesBlocks =
    [...hidden.blocksOf, ...hidden.attributesOf].some((path) => path[0] === name) ||
    hidden.blocksOf.some((path) => path.length === 0);
  if (!hidesBlocks) return planned();
  return hasSay(change, name) ? hiddenValue(change, name) : UNKNOWN_TEXT;
}

/** What each pair of blocks hides, which is the same on both sides. */
function hiddenOfBlocks(change: PlannedChange, name: string, old: JsonObject[], next: JsonObject[]): JsonObject[] {
  const list = LISTS[name] as KeyedList;
  return next.map((block, position) => {
    const earlier = old[position];
    if (!earlier) return {};
    const inherited = (key: string | undefined): JsonObject =>
      key ? { [key]: key === 'volume' ? hiddenVolume(position) : `(${key} of block ${position})` } : {};
    if (name === 'disk' && !has(change.release, 'hasDiskList')) return inherited('volume');
    if (earlier[list.key] !== block[list.key])
      return { ...inherited(list.inherited), ...hiddenOfShifted(change, name, list, block) };
    return name === 'disk' ? (declaredKind(change, block) ?? impliedKind(earlier, block)) : inherited(list.inherited);
  });
}

/** How many `disk` blocks of the HCL plan text leaves out. They come before one that is added. */
export function hiddenDiskCount(change: PlannedChange): number | undefined {
  const declared = hiddenValue(change, 'disk');
  if (!change.resource.hidden?.blocksOf.some((path) => path.length === 0)) return 0;
  if (!change.config || (declared !== undefined && !Array.isArray(declared))) return undefined;
  return objectsIn(declared).length - objectsIn(change.after.disk).length;
}

export function reveal(change: PlannedChange, shown: Sides): Sides & { whole: JsonObject } {
  const [before, after] = [{ ...shown.before }, { ...shown.after }];
  const whole: JsonObject = {};
  for (const name in LISTS) {
    if (!Array.isArray(before[name]) || !Array.isArray(after[name])) continue;
    const [old, next] = [objectsIn(before[name]), objectsIn(after[name])];
    const shared = hiddenOfBlocks(change, name, old, next);
    before[name] = old.map((block, position) => ({ ...shared[position], ...block }));
    after[name] = next.map((block, position) => ({ ...shared[position], ...block }));
  }
  // The meaning of `balloon` depends on `memory`, so that must not fall back on its default.
  for (const name of new Set([...Object.keys(change.config?.values ?? {}), 'memory'])) {
    if (name in before || name in after) continue;
    const value = hiddenValue(change, name) ?? (name === 'memory' ? UNKNOWN_TEXT : undefined);
    if (value !== undefined && typeof value !== 'object') before[name] = after[name] = value;
  }
  for (const name in after)
    if (typeof after[name] !== 'object' && after[name] !== UNKNOWN_TEXT) whole[name] = after[name];
  if (has(change.release, 'hasDiskTree'))
    for (const name of ['disk', 'disks']) whole[name] = wholeValue(change, name) ?? [];
  return { before, after, whole };
}

/** A shifted block stands for two devices. What it hides of the old one is what the HCL gives the new one. */
function hiddenOfShifted(change: PlannedChange, name: string, list: KeyedList, block: JsonObject): JsonObject {
  const declared = objectsIn(hiddenValue(change, name)).find((each) => each[list.key] === block[list.key]);
  return declared
    ? { ...list.defaults, ...declared }
    : Object.fromEntries(list.attributes.map((each) => [each, UNKNOWN_TEXT]));
}

/** The slot and type of a `disk` entry that hides them, if only one block of the HCL has the values that it shows. */
function declaredKind(change: PlannedChange, entry: JsonObject): JsonObject | undefined {
  const shown = Object.keys(entry).filter((name) => name !== 'id' && !isZero(entry[name]));
  const fitting = objectsIn(hiddenValue(change, 'disk')).filter((block) =>
    shown.every((name) => block[name] === entry[name]),
  );
  const [block] = fitting;
  if (
    !block ||
    shown.length === 0 ||
    fitting.length > 1 ||
    [block.slot, block.type, block.passthrough].includes(UNKNOWN_TEXT)
  )
    return undefined;
  return { slot: block.slot, type: block.type, passthrough: block.passthrough };
}

/** A `disk` entry with a hidden type reads as a disk, unless what it shows rules that out. */
function impliedKind(old: JsonObject, next: JsonObject): JsonObject {
  if (old.iso || next.iso) return { type: 'cdrom' };
  if (old.disk_file || next.disk_file) return { passthrough: true };
  // A refresh gives every disk a format.
  return old.format === null ? { type: 'cloudinit' } : {};
}
