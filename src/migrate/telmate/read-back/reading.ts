import { emptyGuest, type Guest } from '../../../pve/guest.ts';
import type { Json, JsonObject } from '../../../util/json.ts';
import type { Instance, ReadBackContext } from '../../engine/route.ts';

/** One guest, as the parts of a read-back see it. */
export interface Reading extends ReadBackContext {
  instance: Instance;
  old: JsonObject;
  guest: Guest;
  /** PVE's own keys, if the facts are known. */
  entries?: Readonly<Record<string, string>>;
}

export function readingOf(instance: Instance, context: ReadBackContext): Reading {
  return {
    ...context,
    instance,
    old: instance.stored.attributes,
    guest: instance.guest ?? emptyGuest('vm'),
    entries: instance.facts?.entries,
  };
}

/** The provider stores some values as PVE spells them. Without the facts, the old state's spelling is the best there is. */
export function spelledAs({ entries, old }: Reading, key: string, attribute = key): string {
  const text = entries ? entries[key] : old[attribute];
  return typeof text === 'string' ? text : '';
}

/** An attribute that a refresh leaves alone: the state must hold what the HCL says, or the next plan shows a change. */
export function followHcl({ declared, ignores, old }: Reading, name: string, fallback: Json): Json {
  const value = ignores([name]) ? undefined : declared?.value(name);
  return (value === undefined ? old[name] : value) ?? fallback;
}

/** Where a setting has several spellings, a refresh keeps the one that the state has. So the state takes the HCL's. */
export function spellingOf<Name extends string>(
  { declared, schema, old }: Reading,
  names: readonly [Name, ...Name[]],
  keepsOld = false,
): Name {
  const known = names.filter((name) => schema.attributes.has(name) || schema.blocks.has(name));
  const isUsed = (name: Name): boolean =>
    declared ? declared.has(name) : keepsOld && Array.isArray(old[name]) && old[name].length > 0;
  return known.find(isUsed) ?? known[0] ?? names[0];
}
