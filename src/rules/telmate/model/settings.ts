import type { Guest } from '../../../pve/guest.ts';
import type { Part } from '../../../providers/telmate/part.ts';
import { removesUndeclared } from '../../../providers/telmate/sending.ts';
import { CPU } from '../../../providers/telmate/vm.ts';
import { valueAt } from '../../../util/attribute-path.ts';
import type { JsonObject } from '../../../util/json.ts';
import type { Line, ProviderChange } from '../../change.ts';
import type { Sides } from './sides.ts';
import { readPart, withValue } from './values.ts';

/** A key of PVE's configuration that the update alters. The values are canonical, and '' where it is at its default. */
export interface SettingChange {
  key: string;
  before: string;
  after: string;
  /** The attributes of its part that change it. */
  lines: Line[];
}

export interface SettingsOutcome {
  changes: SettingChange[];
  /** The lines that matter: without any one of them, the guest would turn out differently. */
  effective: Line[];
  /** The lines of devices that stay although their block goes. */
  kept: Line[];
}

const placementOf = ({ vmid, node, pool, running, ha }: Guest): string =>
  [vmid, node, pool, running, ha?.state, ha?.group].join('\n');

function differingKeys(one: Guest, other: Guest): string[] {
  const keys = [...one.settings.keys()].filter((key) => one.settings.get(key) !== other.settings.get(key));
  for (const key of other.settings.keys()) if (!one.settings.has(key)) keys.push(key);
  return keys;
}

const differ = (one: Guest, other: Guest): boolean =>
  differingKeys(one, other).length > 0 || placementOf(one) !== placementOf(other);

/** Whether the block that holds a line is there on one side only. */
export function isInWholeBlock({ before, after }: ProviderChange, { path }: Line): boolean {
  const block = typeof path.at(-1) === 'number' ? path : path.slice(0, -1);
  return !valueAt(before, block) || !valueAt(after, block);
}

/** Compares a part that has no drives and no NICs. `lines` are those that are sent. */
export function compareSettings(change: ProviderChange, part: Part, sides: Sides, lines: Line[]): SettingsOutcome {
  const { type, release } = change;
  const before = readPart(type, release, part, sides.before, 'before');
  const readAfter = (values: JsonObject): Guest => readPart(type, release, part, values, 'after');
  const after = readAfter(sides.after);
  const keptKeys = differingKeys(before, after).filter(
    (key) => !after.settings.has(key) && !removesUndeclared(type, release, key),
  );
  for (const key of keptKeys) after.settings.set(key, before.settings.get(key) ?? '');
  if (!differ(before, after)) return { changes: [], effective: [], kept: keptKeys.length > 0 ? lines : [] };

  // The CPU has a value with or without its block, so there each line can be tried alone.
  const matters = (line: Line): boolean =>
    (part !== CPU && isInWholeBlock(change, line)) ||
    differ(after, readAfter(withValue(sides.after, line.path, line.before) as JsonObject));
  const needed = lines.length > 1 && keptKeys.length === 0 ? lines.filter(matters) : lines;
  const effective = needed.length > 0 ? needed : lines;
  const changes = differingKeys(before, after).map((key) => {
    return { key, before: before.settings.get(key) ?? '', after: after.settings.get(key) ?? '', lines: effective };
  });
  return { changes, effective, kept: [] };
}
