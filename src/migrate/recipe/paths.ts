// A recipe spells a path as names alone, `network.model`. Paths in state and in HCL have indexes between them.
import type { AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import type { RecipeStep } from './recipe.ts';

export const namesOf = (path: AttributePath): string[] => path.filter((step) => typeof step === 'string');

/** How many steps of `path` spell `names`, or nothing if it does not start with them. */
export function lengthOf(names: readonly string[], path: AttributePath): number | undefined {
  let at = 0;
  for (const name of names) {
    while (typeof path[at] === 'number') at++;
    if (path[at++] !== name) return undefined;
  }
  return at;
}

export function movedBy(steps: readonly RecipeStep[], path: AttributePath): AttributePath | undefined {
  return steps.reduce<AttributePath | undefined>((at, step) => (at && step.move ? step.move(at) : at), path);
}

/** Edits each object that `names` lead to, through lists and objects. */
export function mapHolders(value: Json, names: readonly string[], edit: (holder: JsonObject) => JsonObject): Json {
  if (Array.isArray(value)) return value.map((item) => mapHolders(item, names, edit));
  if (!isJsonObject(value)) return value;
  const [name, ...rest] = names;
  if (name === undefined) return edit(value);
  const inner = Object.hasOwn(value, name) ? value[name] : undefined;
  return inner === undefined ? value : { ...value, [name]: mapHolders(inner, rest, edit) };
}

/** The values that `names` lead to. */
export function valuesAt(value: Json | undefined, names: readonly string[]): Json[] {
  const [name, ...rest] = names;
  if (value === undefined) return [];
  if (name === undefined) return [value];
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, names));
  return isJsonObject(value) && Object.hasOwn(value, name) ? valuesAt(value[name], rest) : [];
}

export const without = (holder: JsonObject, name: string): JsonObject =>
  Object.fromEntries(Object.entries(holder).filter(([key]) => key !== name));

const holdsNoValue = (value: Json | undefined): boolean =>
  value === undefined || (typeof value === 'object' && Object.values(value ?? {}).every(holdsNoValue));

/** The plugin SDK stores an empty string for what is not set. In a map, it still has a key to lose. */
export const isEmpty = (value: Json | undefined): boolean => value === '' || holdsNoValue(value);

/** The parts of a step that works on one attribute where it is. */
export function placeOf(path: readonly string[]): {
  path: readonly string[];
  parent: string[];
  name: string;
  dotted: string;
} {
  return { path, parent: path.slice(0, -1), name: path.at(-1) ?? '', dotted: path.join('.') };
}
