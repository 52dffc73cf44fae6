import type { AttributePath } from '../util/attribute-path.ts';
import { isJsonObject, type Json } from '../util/json.ts';

export interface Argument {
  path: AttributePath;
  value: Json;
}

function walk(value: Json | undefined, names: readonly string[], path: AttributePath): Argument[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => walk(item, names, [...path, index]));
  const [name, ...rest] = names;
  if (name === undefined) return [{ path, value }];
  if (!isJsonObject(value)) return [];
  return (name === '*' ? Object.keys(value) : [name]).flatMap((key) => walk(value[key], rest, [...path, key]));
}

/** The known values at some dotted paths, in every block and list on the way. `*` stands for any name. */
export function argumentsAt(values: Json, ...dotted: readonly string[]): Argument[] {
  return dotted.flatMap((path) => walk(values, path.split('.'), []));
}

/** Those that are text, and not empty. */
export function textsAt(values: Json, ...dotted: readonly string[]): { path: AttributePath; text: string }[] {
  return argumentsAt(values, ...dotted).flatMap(({ path, value }) =>
    typeof value === 'string' && value !== '' ? { path, text: value } : [],
  );
}
