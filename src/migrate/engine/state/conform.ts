import type { BlockSchema, NestedBlockSchema } from '../../../providers/schema.ts';
import { convertTo } from '../../../providers/schema-fit.ts';
import { isJsonObject, type Json, type JsonObject, objectsIn } from '../../../util/json.ts';
import { oncePer } from '../../../util/memo.ts';

/** The plugin SDK does not tell these from an attribute that is not set. */
export function isUnset(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length === 0 : !value;
}

interface Member {
  name: string;
  type: Json | undefined;
  nested: NestedBlockSchema | undefined;
}

const layoutOf = oncePer(({ attributes, blocks }: BlockSchema): { members: Member[]; blank: JsonObject } => {
  const names = [...new Set([...attributes.keys(), ...blocks.keys()])];
  return {
    members: names.map((name) => ({ name, type: attributes.get(name)?.type, nested: blocks.get(name) })),
    // A copy of this keeps V8's fast layout, which an object loses when it is filled key by key.
    blank: Object.fromEntries(names.map((name) => [name, null])),
  };
});

type NotANumber = (name: string) => void;

function conformAttribute({ name, type }: Member, value: Json, notANumber?: NotANumber): Json {
  if (typeof value !== 'number') return convertTo(type, value) ?? null;
  if (!Number.isFinite(value)) notANumber?.(name);
  // Old releases stored flags as numbers, and unset numbers as "".
  return type === 'bool' ? value !== 0 : (convertTo(type, value) ?? null);
}

function conformBlocks(schema: NestedBlockSchema, value: Json, notANumber: NotANumber | undefined, like: Json): Json {
  if (schema.nesting === 'single')
    return isJsonObject(value) ? conform(schema, value, notANumber, isJsonObject(like) ? like : undefined) : null;
  const earlier = Array.isArray(like) ? (like as JsonObject[]) : undefined;
  if (isUnset(value)) return earlier?.length === 0 ? earlier : [];
  const blocks = objectsIn(value).map((block, at) => conform(schema, block, notANumber, earlier?.[at]));
  return earlier?.length === blocks.length && blocks.every((block, at) => block === earlier[at]) ? earlier : blocks;
}

/**
 * Exactly the attributes and blocks of a schema, each of its type. What `values` lacks is unset.
 * `like` is an earlier result for this schema. The two then share the blocks that come out the same, so change neither.
 */
export function conform(
  schema: BlockSchema,
  values: JsonObject,
  notANumber?: NotANumber,
  like?: JsonObject,
): JsonObject {
  const { members, blank } = layoutOf(schema);
  const earlier = like && Object.values(like);
  let result = like ?? { ...blank };
  for (let at = 0; at < members.length; at++) {
    const member = members[at] as Member;
    const given = values[member.name] ?? null;
    const before = earlier?.[at] ?? null;
    const value = member.nested
      ? conformBlocks(member.nested, given, notANumber, before)
      : conformAttribute(member, given, notANumber);
    if (Object.is(value, before)) continue;
    if (result === like) result = { ...like };
    result[member.name] = value;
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
    const value = values[name];
    if (isUnset(value) || schema.attributes.has(name)) continue;
    const nested = schema.blocks.get(name);
    if (!nested || typeof value !== 'object') names.push(prefix + name);
    else
      for (const block of isJsonObject(value) ? [value] : objectsIn(value))
        names.push(...attributesNotInSchema(nested, block, `${prefix}${name}.`));
  }
  return names;
}
