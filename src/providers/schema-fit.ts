import type { AttributePath } from '../util/attribute-path.ts';
import { isJsonObject, objectsIn, type Json, type JsonObject } from '../util/json.ts';
import { has } from './bpg/releases.ts';
import { longNameOf } from './bpg/type-names.ts';
import { newestRelease, recordedVersions, type Release } from './releases.ts';
import { loadSchema, type BlockSchema } from './schema.ts';
import { isFrom, isIn, isUpTo } from './span.ts';
import { mayBeFork, RETYPED_TELMATE } from './telmate/releases.ts';

/** Something that a schema does not take. `wanted` is set for a value of the wrong type. */
export interface SchemaError {
  path: AttributePath;
  problem: 'unsupported' | 'missing' | 'type';
  wanted?: 'bool' | 'number' | 'string' | 'collection' | 'block';
}

/** The recorded release whose schema is most like that of `release`: the next one, since attributes are mostly added. */
export function nearestRecorded({ provider, version }: Release): Release {
  const recorded = recordedVersions(provider).map((each) => ({ provider, version: each }));
  return recorded.find((each) => isFrom(each, version)) ?? recorded.at(-1) ?? { provider, version };
}

/** Recorded releases such that what none of them takes, `release` does not take either. There may be none. */
export function recordedAround(release: Release): Release[] {
  const next = nearestRecorded(release);
  if (next.version === release.version) return [next];
  const before = recordedVersions(release.provider).findLast((version) => isFrom(release, version));
  const both = before && isUpTo(release, next.version) ? [{ ...release, version: before }, next] : [];
  return release.provider === 'bpg' || RETYPED_TELMATE.some((span) => isIn(release, span)) ? both : [next];
}

function isShortName(type: string): boolean {
  const long = longNameOf(type);
  return long !== undefined && loadSchema(newestRelease('bpg')).resources.has(long);
}

/** Whether a release is known to have no resource type of this name. */
export function lacksType(release: Release, type: string): boolean {
  // A newer release may have any type, and so may the fork.
  if (release.newer || mayBeFork(release)) return false;
  if (release.provider === 'bpg' && !has(release, 'hasShortTypeNames') && isShortName(type)) return true;
  const around = recordedAround(release);
  return around.length > 0 && around.every((recorded) => !loadSchema(recorded).resources.has(type));
}

/** The value as Terraform would convert it, or nothing if it cannot. */
function convertPrimitive(value: Json, type: Json): Json | undefined {
  if (typeof value === 'object') return undefined;
  if (type === 'string') return String(value);
  if (typeof value !== 'string') return (typeof value === 'boolean') === (type === 'bool') ? value : undefined;
  if (type === 'number') return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value) ? Number(value) : undefined;
  return /^(true|false|1|0)$/.test(value) ? value === 'true' || value === '1' : undefined;
}

function isPrimitive(type: Json | undefined): type is 'bool' | 'number' | 'string' {
  return type === 'bool' || type === 'number' || type === 'string';
}

/** A value as Terraform converts it to a schema's type, or nothing if it refuses to. */
export function convertTo(type: Json | undefined, value: Json): Json | undefined {
  if (value === null) return value;
  if (isPrimitive(type)) return convertPrimitive(value, type);
  if (!Array.isArray(type) || (type[0] !== 'list' && type[0] !== 'set')) return value;
  const elements = Array.isArray(value) ? value.map((element) => convertTo(type[1], element)) : [undefined];
  return elements.every((element) => element !== undefined) ? elements : undefined;
}

/** Arguments as the provider gets them: `"1"` becomes `1` where it wants a number. What does not fit stays as it is. */
export function convertToSchema(values: JsonObject, schema: BlockSchema): JsonObject {
  const entries = Object.entries(values).map(([name, value = null]): [string, Json] => {
    const nested = schema.blocks.get(name);
    if (!nested || !Array.isArray(value)) return [name, convertTo(schema.attributes.get(name)?.type, value) ?? value];
    return [name, value.map((block) => (isJsonObject(block) ? convertToSchema(block, nested) : block))];
  });
  return Object.fromEntries(entries);
}

function wantedInstead(value: Json, name: string, schema: BlockSchema): SchemaError['wanted'] {
  const type = schema.attributes.get(name)?.type;
  if (isPrimitive(type)) return convertPrimitive(value, type) === undefined ? type : undefined;
  if (typeof value === 'object' || type === 'dynamic') return undefined;
  return schema.blocks.has(name) ? 'block' : 'collection';
}

function schemaErrorsUnder(values: JsonObject, schema: BlockSchema, above: AttributePath): SchemaError[] {
  const schemaErrors: SchemaError[] = [];
  for (const [name, value = null] of Object.entries(values)) {
    if (value === null) continue;
    const path = [...above, name];
    const nested = schema.blocks.get(name);
    if (!nested && !schema.attributes.has(name)) {
      schemaErrors.push({ path, problem: 'unsupported' });
      continue;
    }
    const wanted = wantedInstead(value, name, schema);
    if (wanted) schemaErrors.push({ path, problem: 'type', wanted });
    else if (nested)
      schemaErrors.push(...objectsIn(value).flatMap((block, i) => schemaErrorsUnder(block, nested, [...path, i])));
  }
  for (const [name, { required }] of schema.attributes) {
    if (required && (values[name] ?? null) === null) schemaErrors.push({ path: [...above, name], problem: 'missing' });
  }
  return schemaErrors;
}

/** What none of `schemas` takes, in the arguments of a block or the attributes of a state. */
export function schemaErrorsOf(values: JsonObject, schemas: readonly BlockSchema[]): SchemaError[] {
  const [first = [], ...others] = schemas.map((schema) => schemaErrorsUnder(values, schema, []));
  const keyOf = ({ path, problem }: SchemaError): string => `${problem} ${path.join()}`;
  const refusals = others.map((schemaErrors) => new Set(schemaErrors.map(keyOf)));
  return first.filter((schemaError) => refusals.every((keys) => keys.has(keyOf(schemaError))));
}
