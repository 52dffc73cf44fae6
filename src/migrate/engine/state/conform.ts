import type { BlockSchema } from '../../../providers/schema.ts';
import { convertTo } from '../../../providers/schema-fit.ts';
import { isJsonObject, type Json, type JsonObject, objectsIn } from '../../../util/json.ts';
import { oncePer } from '../../../util/memo.ts';

/** The plugin SDK does not tell these from an attribute that is not set. */
export function isUnset(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length === 0 : !value;
}

/** A copy of this keeps V8's fast layout, which an object loses when it is filled key by key. */
const blankOf = oncePer(({ attributes, blocks }: BlockSchema): JsonObject => {
  return Object.fromEntries([...attributes.keys(), ...blocks.keys()].map((name) => [name, null]));
});

/** Exactly the attributes and blocks of a schema, each of its type. What `values` lacks is unset. */
export function conform(schema: BlockSchema, values: JsonObject, notANumber?: (name: string) => void): JsonObject {
  const result = { ...blankOf(schema) };
  for (const [name, { type }] of schema.attributes) {
    const value = values[name] ?? null;
    if (value === null) continue;
    if (typeof value === 'number' && !Number.isFinite(value)) notANumber?.(name);
    // Old releases stored flags as numbers, and unset numbers as "".
    result[name] = type === 'bool' && typeof value === 'number' ? value !== 0 : (convertTo(type, value) ?? null);
  }
  for (const [name, nested] of schema.blocks) {
    const value = values[name];
    if (nested.nesting === 'single') result[name] = isJsonObject(value) ? conform(nested, value, notANumber) : null;
    else if (isUnset(value)) result[name] = [];
    else result[name] = objectsIn(value).map((block) => conform(nested, block, notANumber));
  }
  return result;
}

/** Whether two sets of attributes have the same keys and differ only in how they spell "unset". */
export function isEquivalent(first: Json | undefined, second: Json | undefined): boolean {
  if (first === second) return true;
  if (first === undefined || second === undefined) return false;
  if (first === null || second === null) return isUnset(first) && isUnset(second);
  if (Array.isArray(first) && Array.isArray(second)) {
    return first.length === second.length && first.every((item, at) => isEquivalent(item, second[at]));
  }
  if (!isJsonObject(first) || !isJsonObject(second)) return false;
  const names = Object.keys(first);
  return names.length === Object.keys(second).length && names.every((name) => isEquivalent(first[name], second[name]));
}

/** The attributes, as `disk.aio`, that hold a value and that the schema has no place for. */
export function attributesNotInSchema(schema: BlockSchema, values: JsonObject, prefix = ''): string[] {
  const names: string[] = [];
  for (const name in values) {
    const [value, nested] = [values[name], schema.blocks.get(name)];
    if (isUnset(value) || schema.attributes.has(name)) continue;
    if (!nested || typeof value !== 'object') names.push(prefix + name);
    else
      for (const block of isJsonObject(value) ? [value] : objectsIn(value))
        names.push(...attributesNotInSchema(nested, block, `${prefix}${name}.`));
  }
  return names;
}
