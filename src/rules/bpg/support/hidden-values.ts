import { blockIn, blocksIn } from '../../../providers/bpg/values.ts';
import { hasMark, marksAt } from '../../../terraform/marks.ts';
import type { Json, JsonObject } from '../../../util/json.ts';
import type { Change } from '../../change.ts';

interface Sides {
  before: JsonObject;
  after: JsonObject;
}

/** Blocks of which a guest has at most one, and whose hidden attributes a rule needs. */
const SINGLE_BLOCKS = ['cdrom', 'initialization'];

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

/** Both sides of a change, with what plan text hid as unchanged taken from the HCL, if there is any. */
export function withHiddenValues(change: Change): Sides & { hidesDisks: boolean } {
  const isText = change.resource.hidden !== undefined;
  const config = isText ? change.config : undefined;
  if (!config) return { before: change.before, after: change.after, hidesDisks: isText };

  const { before, after } = filled(change, config.values);
  for (const name of SINGLE_BLOCKS) {
    const [old, next, configured] = [change.before, change.after, config.values].map((side) => blockIn(side[name]));
    if (!old || !next || !configured) continue;
    const block = filled({ before: old, after: next }, configured);
    [before[name], after[name]] = [[block.before], [block.after]];
  }
  const configured = blocksIn(config.values.disk);
  const isKnown =
    marksAt(config.unknown, ['disk']) !== true &&
    !configured.some((_, index) => hasMark(marksAt(config.unknown, ['disk', index, 'interface'])));
  const disks = change.guestKind === 'vm' && isKnown ? allDisks(change, configured) : undefined;
  if (disks) [before.disk, after.disk] = [disks.before, disks.after];
  return { before, after, hidesDisks: !disks };
}
