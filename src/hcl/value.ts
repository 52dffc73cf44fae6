import type { Json } from '../util/json.ts';

/** A value that only Terraform can tell. It may stand at any depth of a `Value`. */
export const UNKNOWN = Symbol('unknown');

/** Lists, tuples and sets are arrays; maps and objects are objects. Values are shared, so never change one. */
export type Value = null | boolean | number | string | typeof UNKNOWN | Value[] | ValueObject;

export interface ValueObject {
  [key: string]: Value;
}

const sets = new WeakSet<Value[]>();
const partialObjects = new WeakSet<ValueObject>();
const knownValues = new WeakMap<object, boolean>();

export function isObject(value: Value | undefined): value is ValueObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isSet(value: Value): boolean {
  return Array.isArray(value) && sets.has(value);
}

/** Whether an object may have more attributes than it shows, as a resource has. */
export function isPartial(value: Value): boolean {
  return isObject(value) && partialObjects.has(value);
}

export function asPartial(object: ValueObject): ValueObject {
  partialObjects.add(object);
  return object;
}

/** Whether nothing in a value is unknown. */
export function isKnown(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return value !== UNKNOWN;
  if (!knownValues.has(value)) {
    // Set first, so that a value that holds itself counts as unknown.
    knownValues.set(value, false);
    knownValues.set(value, !isPartial(value) && Object.values(value).every(isKnown));
  }
  return knownValues.get(value) === true;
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
  if (!isObject(value)) return value;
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
  return Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Equal for equal known values. Terraform orders a set of collections by a text of this form. */
export function fingerprint(value: Value): string {
  if (value === null) return '~';
  if (Array.isArray(value)) return `[${value.map((element) => `${fingerprint(element)};`).join('')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const entries = sortedEntries(value).map(([key, element]) => `${JSON.stringify(key)}:${fingerprint(element)};`);
  return `<${entries.join('')}>`;
}

/** Distinct elements in Terraform's order. With an unknown element, even the size is unknown. */
export function setOf(elements: Value[]): Value {
  if (!isKnown(elements)) return UNKNOWN;
  const rank = ([text, value]: [string, Value]): string | number =>
    typeof value === 'number' || typeof value === 'string' ? value : text;
  const set = [...new Map(elements.map((element): [string, Value] => [fingerprint(element), element]))]
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .map(([, element]): Value => element);
  sets.add(set);
  return set;
}

/** Runs `compute` once. A value that depends on itself is unknown. */
export function lazy(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => {
    if (value === undefined) {
      value = UNKNOWN;
      value = compute();
    }
    return value;
  };
}

/** An object whose attributes are computed when first read. */
export function lazyObject<Source>(
  sources: Iterable<[string, Source]>,
  compute: (source: Source, name: string) => Value,
): ValueObject {
  const object: ValueObject = {};
  for (const [name, source] of sources) {
    Object.defineProperty(object, name, { enumerable: true, get: lazy(() => compute(source, name)) });
  }
  return object;
}
