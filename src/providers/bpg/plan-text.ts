import { hiddenVolume } from '../../pve/volumes.ts';
import { hasMark, marksAt, UNKNOWN_TEXT } from '../../terraform/marks.ts';
import { valueAt } from '../../util/attribute-path.ts';
import { blockIn, blocksIn, isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import type { PlannedChange, Sides } from '../provider.ts';
import { addressBlocks } from './read.ts';
import { BPG_VM } from './values.ts';

/** Blocks of which a guest has at most one, and whose attributes take their meaning from each other. */
const SINGLE_BLOCKS = ['cdrom', 'initialization', 'memory'];

/** Gives both sides the configured attributes that neither shows. */
function filled({ before, after }: Sides, configured: JsonObject): Sides {
  const hidden = Object.fromEntries(Object.entries(configured).filter(([name]) => !(name in before || name in after)));
  return { before: { ...hidden, ...before }, after: { ...hidden, ...after } };
}

const isScalar = (value: Json | undefined): value is string | number | boolean =>
  value !== undefined && typeof value !== 'object';

function fits(shown: JsonObject, configured: JsonObject): boolean {
  return Object.entries(shown).every(([name, value]) => {
    const written = configured[name];
    if (blockIn(value)) return blockIn(written) !== undefined;
    return !isScalar(value) || !isScalar(written) || String(value) === String(written);
  });
}

/** Finds each shown disk in the HCL, and puts the other disks after them. Nothing if a shown disk fits several. */
function allDisks(shown: Sides, configured: JsonObject[]): Record<keyof Sides, Json[]> | undefined {
  const [before, after] = [blocksIn(shown.before.disk), blocksIn(shown.after.disk)];
  const unseen = new Set(configured);
  for (const [index, disk] of after.entries()) {
    const [match, rival] = configured.filter((candidate) => fits(disk, candidate));
    if (!match || rival) return undefined;
    unseen.delete(match);
    const old = before[index];
    if (old) ({ before: before[index], after: after[index] } = filled({ before: old, after: disk }, match));
  }
  // Both sides are padded to one length, or an added disk would seem to displace a hidden one.
  const length = Math.max(before.length, after.length);
  const complete = (disks: JsonObject[]): Json[] => [
    ...Array.from({ length }, (_, index) => disks[index] ?? null),
    ...unseen,
  ];
  return { before: complete(before), after: complete(after) };
}

/** Plan text hides the volume that stays at a position, and which block inherits it matters. */
function withVolumes({ before, after }: Sides): Sides {
  const named = (side: JsonObject): JsonObject => {
    const withVolume = (disk: Json, index: number): Json =>
      isJsonObject(disk) && valueAt(before, ['disk', index])
        ? { path_in_datastore: hiddenVolume(index), ...disk }
        : disk;
    return Array.isArray(side.disk) ? { ...side, disk: side.disk.map(withVolume) } : side;
  };
  return { before: named(before), after: named(after) };
}

/** The balloon is judged against the memory, so a hidden one must not fall back on its default. */
function withMemory({ before, after }: Sides): Sides {
  const [old, next] = [blockIn(before.memory), blockIn(after.memory)];
  if (!old || !next) return { before, after };
  const memory = filled({ before: old, after: next }, { dedicated: UNKNOWN_TEXT });
  return { before: { ...before, memory: [memory.before] }, after: { ...after, memory: [memory.after] } };
}

/** A container's address is part of a NIC, whose block plan text hides. */
function withNics({ before, after }: Sides): Sides {
  const length = Math.max(...[before, after].map((side) => addressBlocks(side).length));
  const shown = Math.max(...[before, after].map((side) => blocksIn(side.network_interface).length));
  const padded = (side: JsonObject): JsonObject => {
    const nics = blocksIn(side.network_interface);
    // What one side lacks of the shown blocks stays missing.
    const hidden = Array.from({ length: length - nics.length }, (_, at) => ({ enabled: nics.length + at >= shown }));
    return { ...side, network_interface: [...nics, ...hidden] };
  };
  return length > shown ? { before: padded(before), after: padded(after) } : { before, after };
}

export function reveal(change: PlannedChange, shown: Sides): Sides & { whole: JsonObject } {
  const { config, type } = change;
  const finish = (sides: Sides, showsDisks: boolean): Sides & { whole: JsonObject } => {
    const { before, after } = type === BPG_VM ? withMemory(withVolumes(sides)) : withNics(sides);
    const isWhole = (name: string): boolean =>
      typeof after[name] !== 'object' || name === 'boot_order' || (showsDisks && ['disk', 'cdrom'].includes(name));
    return { before, after, whole: Object.fromEntries(Object.entries(after).filter(([name]) => isWhole(name))) };
  };
  if (!config) return finish(shown, false);

  const { before, after } = filled(shown, config.values);
  for (const name of SINGLE_BLOCKS) {
    const [old, next, configured] = [shown.before, shown.after, config.values].map((side) => blockIn(side[name]));
    if (!old || !next || !configured) continue;
    const block = filled({ before: old, after: next }, configured);
    [before[name], after[name]] = [[block.before], [block.after]];
  }
  const configured = blocksIn(config.values.disk);
  const isKnown =
    marksAt(config.unknown, ['disk']) !== true &&
    !configured.some((_, index) => hasMark(marksAt(config.unknown, ['disk', index, 'interface'])));
  const disks = type === BPG_VM && isKnown ? allDisks(shown, configured) : undefined;
  if (disks) [before.disk, after.disk] = [disks.before, disks.after];
  return finish({ before, after }, disks !== undefined);
}
