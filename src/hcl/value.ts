import { compareStrings } from '../util/go-string.ts';
import type { Json } from '../util/json.ts';
import { oncePer } from '../util/memo.ts';
import { ANY, BOOL, NUMBER, objectType, STRING, tupleType, type Type, UNSURE } from './types.ts';
import { spend } from './work.ts';

/** A value that only Terraform can tell. It may stand at any depth of a `Value`. */
export const UNKNOWN = Symbol('unknown');

/** A value that JSON cannot spell. It lives only inside the evaluator: `evaluate` never returns one. */
export abstract class Special {
  abstract readonly type: Type;
}

/** A null whose type still converts its neighbours, as that of `variable { type = string }` does. */
export class TypedNull extends Special {
  constructor(readonly type: Type) {
    super();
  }
}

/** A number or bool that may have become a string, or the reverse. An argument gets the same either way. */
export class Loose extends Special {
  readonly type = UNSURE;
  constructor(readonly value: string | number | boolean) {
    super();
  }
}

/** A number such as 1 / 3, of which Terraform keeps more digits. It can still be rounded and compared. */
export class Interval extends Special {
  readonly type = NUMBER;
  constructor(
    readonly low: number,
    readonly high: number,
  ) {
    super();
  }
}

/** Lists, tuples and sets are arrays; maps and objects are objects. Values are shared, so never change one. */
export type Value = null | boolean | number | string | typeof UNKNOWN | Special | Value[] | ValueObject;

export interface ValueObject {
  [key: string]: Value;
}

export type Collection = Value[] | ValueObject;

/** An array that is not here is a tuple, and such an object is an object. */
const declaredTypes = new WeakMap<Collection, Type>();
const partialObjects = new WeakSet<ValueObject>();
const knownValues = new WeakMap<object, boolean>();

export function isCollection(value: Value | undefined): value is Collection {
  return typeof value === 'object' && value !== null && !(value instanceof Special);
}

export function isObject(value: Value | undefined): value is ValueObject {
  return isCollection(value) && !Array.isArray(value);
}

export function isNull(value: Value): boolean {
  return value === null || value instanceof TypedNull;
}

export function nullOf(type: Type): Value {
  return type === ANY ? null : new TypedNull(type);
}

/** Makes a new array a list or a set, or a new object a map. With `UNSURE` it is not known which it is. */
export function typed<Made extends Collection>(collection: Made, type: Type | undefined): Made {
  if (type) declaredTypes.set(collection, type);
  return collection;
}

/** Nothing for a tuple or an object. Unlike `typeOf`, it does not look at the elements. */
export function declaredTypeOf(value: Value): Type | undefined {
  return isCollection(value) ? declaredTypes.get(value) : undefined;
}

export function typeOf(value: Value): Type {
  if (value === null) return ANY;
  if (value === UNKNOWN) return UNSURE;
  if (typeof value !== 'object') return typeof value === 'string' ? STRING : typeof value === 'number' ? NUMBER : BOOL;
  if (value instanceof Special) return value.type;
  return declaredTypes.get(value) ?? impliedTypeOf(value);
}

const impliedTypeOf = oncePer((value: Collection): Type => {
  spend(4 * Object.keys(value).length);
  return Array.isArray(value)
    ? tupleType(value.map(typeOf))
    : objectType(Object.entries(value).map(([name, inner]) => [name, typeOf(inner)]));
});

export function isSet(value: Value): boolean {
  return declaredTypeOf(value)?.kind === 'set';
}

/** Whether an object may have more attributes than it shows, as a resource has. */
export function isPartial(value: Value): boolean {
  return isObject(value) && partialObjects.has(value);
}

export function asPartial(object: ValueObject): ValueObject {
  partialObjects.add(object);
  return typed(object, UNSURE);
}

/** Whether nothing in a value is unknown. */
export function isKnown(value: Value): boolean {
  if (!isCollection(value)) return value !== UNKNOWN;
  if (!knownValues.has(value)) {
    // Set first, so that a value that holds itself counts as unknown.
    knownValues.set(value, false);
    knownValues.set(value, !isPartial(value) && Object.values(value).every(isKnown));
  }
  return knownValues.get(value) === true;
}

/** A new tuple or object with the same keys. */
export function mapElements(collection: Collection, map: (element: Value, key: string | number) => Value): Collection {
  const size = Array.isArray(collection) ? collection.length : 4 * Object.keys(collection).length;
  spend(1 + size);
  if (Array.isArray(collection)) return collection.map(map);
  return Object.fromEntries(Object.entries(collection).map(([key, element]) => [key, map(element, key)]));
}

/** The value itself if all of it is known. */
export function toJson(value: Value): Json | undefined {
  return isKnown(value) ? (value as Json) : undefined;
}

const isOpaque = (value: Value): boolean => value === UNKNOWN || isPartial(value);

/** As a plan's `after`: what is unknown or null is left out of an object, and is null in a list. */
export function knownPart(value: Value): Json {
  if (value === UNKNOWN || isPartial(value)) return null;
  if (Array.isArray(value)) return value.map(knownPart);
  if (!isObject(value)) return value instanceof Special ? null : value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null && !isOpaque(inner));
  return Object.fromEntries(entries.map(([name, inner]) => [name, knownPart(inner)]));
}

/** As a plan's `after_unknown`: the value's shape, with `true` where it is unknown. */
export function unknownMarks(value: Value): Json {
  if (isKnown(value) || isOpaque(value)) return isOpaque(value);
  if (Array.isArray(value)) return value.map(unknownMarks);
  return Object.fromEntries(Object.entries(value as ValueObject).map(([name, inner]) => [name, unknownMarks(inner)]));
}

/** Terraform walks an object in the order of its keys, and JavaScript would put integer keys first. */
export function sortedEntries(object: ValueObject): [string, Value][] {
  const entries = Object.entries(object);
  spend(4 * entries.length);
  return entries.sort(([a], [b]) => compareStrings(a, b));
}

/** An object whose attributes are computed when first read. One that depends on itself is unknown. */
export function lazyObject<Source>(
  sources: Iterable<[string, Source]>,
  compute: (source: Source, name: string) => Value,
): ValueObject {
  const object: ValueObject = {};
  for (const [name, source] of sources) {
    let value: Value | undefined;
    function get(): Value {
      if (value === undefined) {
        value = UNKNOWN;
        value = compute(source, name);
      }
      return value;
    }
    Object.defineProperty(object, name, { enumerable: true, get });
  }
  return object;
}
