// The target's schema, from `terraform providers schema -json`.
import { type AttributePath, valueAt } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, jsonIn, type JsonObject, objectIn } from '../../util/json.ts';
import { isEmpty } from './paths.ts';
import { isSame, parseSource, type ProviderSource } from './provider-source.ts';

export interface TypeSchema {
  version: number;
  /** In Terraform's notation, with blocks as the lists and objects that state holds. */
  type: Json;
  /** The top-level names that hold a sensitive attribute. */
  sensitive: Set<string>;
}

const mapValues = (object: Json | undefined, map: (value: JsonObject) => Json): JsonObject =>
  Object.fromEntries(Object.entries(objectIn(object)).map(([name, value]) => [name, map(objectIn(value))]));

const nested = (mode: Json | undefined, type: Json): Json =>
  mode === 'list' || mode === 'set' || mode === 'map' ? [mode, type] : type;

function typeOfBlock(block: JsonObject): Json {
  const attributes = mapValues(
    block.attributes,
    ({ type, nested_type: inner }) => type ?? nested(objectIn(inner).nesting_mode, typeOfBlock(objectIn(inner))),
  );
  return [
    'object',
    {
      ...attributes,
      ...mapValues(block.block_types, (inner) => nested(inner.nesting_mode, typeOfBlock(objectIn(inner.block)))),
    },
  ];
}

const holdsSensitive = (part: Json | undefined): boolean =>
  isJsonObject(part) && (part.sensitive === true || Object.values(part).some(holdsSensitive));

/** Looks types up in the schema of one provider. Nothing if the configuration does not use it. */
export function schemaOf(
  json: string,
  wanted: ProviderSource,
): { types: string[]; get(type: string): TypeSchema | undefined } | undefined {
  const providers = Object.entries(objectIn(valueAt(jsonIn(json), ['provider_schemas'])));
  const found = providers.find(([source]) => isSame(parseSource(source), wanted));
  if (!found) return undefined;
  const resources = objectIn(objectIn(found[1]).resource_schemas);
  return {
    types: Object.keys(resources),
    get(type) {
      const schema = valueAt(resources, [type]);
      if (!isJsonObject(schema)) return undefined;
      const block = objectIn(schema.block);
      const members = Object.entries({ ...objectIn(block.attributes), ...objectIn(block.block_types) });
      const sensitive = new Set(members.filter(([, member]) => holdsSensitive(member)).map(([name]) => name));
      return { version: Number(schema.version ?? 0), type: typeOfBlock(block), sensitive };
    },
  };
}

/** The first of `names` that a type does not have, with those that it has there. A map or a dynamic value has any. */
export function missingName(
  type: Json | undefined,
  names: readonly string[],
): { name: string; known: string[] } | undefined {
  const [[kind, inner], [name, ...rest]] = [Array.isArray(type) ? type : [type], names];
  if (name === undefined || kind === 'dynamic' || kind === 'map' || kind === 'tuple') return undefined;
  if (kind === 'list' || kind === 'set') return missingName(inner, names);
  const member = valueAt(inner, [name]);
  return member === undefined ? { name, known: Object.keys(objectIn(inner)) } : missingName(member, rest);
}

export interface Misfit {
  path: AttributePath;
  value: Json;
  /** The type that the schema has there, if it has the attribute. */
  wanted?: Json;
}

/** Terraform converts between these as it reads a state. */
function isPrimitive(value: Json, type: Json | undefined): boolean {
  if (typeof value === 'object') return false;
  if (type === 'number')
    return typeof value === 'number' || (typeof value === 'string' && /^-?[\d.]+(e[+-]?\d+)?$/i.test(value));
  return type !== 'bool' || /^(true|false)$/.test(String(value));
}

/** The values that a type has no place for. */
export function misfits(value: Json | undefined, type: Json | undefined, path: AttributePath = []): Misfit[] {
  if (value === null || value === undefined) return [];
  if (type === undefined) return isEmpty(value) ? [] : [{ path, value }];
  const [kind, inner] = Array.isArray(type) ? type : [type];
  const wrong = [{ path, value, wanted: type }];
  if (kind === 'dynamic') return isJsonObject(value) && 'type' in value && 'value' in value ? [] : wrong;
  if (kind === 'list' || kind === 'set' || kind === 'tuple')
    return Array.isArray(value)
      ? value.flatMap((item, at) => misfits(item, kind === 'tuple' ? valueAt(inner, [at]) : inner, [...path, at]))
      : wrong;
  if (kind !== 'map' && kind !== 'object') return isPrimitive(value, kind) ? [] : wrong;
  if (!isJsonObject(value)) return wrong;
  // The key of a map may be a secret, so no path names one.
  return Object.entries(value).flatMap(([key, item], at) =>
    kind === 'map' ? misfits(item, inner, [...path, at]) : misfits(item, valueAt(inner, [key]), [...path, key]),
  );
}
