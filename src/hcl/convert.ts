import { fingerprint, isKnown, isObject, isPartial, isSet, sortedEntries, UNKNOWN } from './value.ts';
import type { Value, ValueObject } from './value.ts';

// Both are made once, because `try` meets them in loops and a stack trace is costly.
/** Thrown where Terraform would report an error. `try` and `can` catch it. */
export const INVALID = new Error('Terraform would refuse this expression.');
/** Thrown where a result needs something unknown. The nearest expression is then `UNKNOWN`. */
export const UNKNOWABLE = new Error('This expression needs an unknown value.');

function refuse(value: Value | undefined): never {
  throw value === UNKNOWN ? UNKNOWABLE : INVALID;
}

/** Terraform's numbers are exact to about 150 digits. This undoes binary rounding, as in 0.1 + 0.2. */
export function exact(number: number): number {
  if (!(Math.abs(number) <= Number.MAX_SAFE_INTEGER)) throw UNKNOWABLE;
  if (Number.isInteger(number)) return number + 0;
  const rounded = Number(number.toPrecision(15));
  return rounded === Number(number.toPrecision(12)) ? rounded : number;
}

export function asString(value: Value | undefined): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return String(value);
  if (typeof value !== 'number') return refuse(value);
  const text = String(exact(value));
  // Terraform would print more digits of 1 / 3, and no exponent.
  if (!Number.isInteger(value) && (text.length > 15 || text.includes('e'))) throw UNKNOWABLE;
  return text;
}

export function asNumber(value: Value | undefined): number {
  if (typeof value === 'number') return value;
  const isNumeric = typeof value === 'string' && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value);
  return isNumeric ? exact(Number(value)) : refuse(value);
}

export function asInteger(value: Value | undefined): number {
  const number = asNumber(value);
  return Number.isInteger(number) ? number : refuse(value);
}

export function asBoolean(value: Value | undefined): boolean {
  if (value === true || value === 'true' || value === '1') return true;
  return value === false || value === 'false' || value === '0' ? false : refuse(value);
}

export function asList(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : refuse(value);
}

export function asObject(value: Value | undefined): ValueObject {
  if (!isObject(value)) return refuse(value);
  return isPartial(value) ? refuse(UNKNOWN) : value;
}

export function asKnown(value: Value | undefined): Value {
  if (value === undefined) throw INVALID;
  return isKnown(value) ? value : refuse(UNKNOWN);
}

/** The keys and values that `for` and `for_each` see. A set's keys are its values. */
export function entriesOf(collection: Value): [Value, Value][] {
  if (!Array.isArray(collection)) return sortedEntries(asObject(collection));
  const keyed = isSet(collection);
  return collection.map((element, index) => [keyed ? element : index, element]);
}

/** An object's attribute or a list's element. */
export function elementOf(collection: Value, key: Value): Value {
  if (collection === UNKNOWN) return UNKNOWN;
  let element: Value | undefined;
  if (Array.isArray(collection) && !isSet(collection)) element = collection[asInteger(key)];
  else if (isObject(collection) && Object.hasOwn(collection, asString(key))) element = collection[asString(key)];
  if (element !== undefined) return element;
  return isPartial(collection) ? UNKNOWN : refuse(collection);
}

export function areEqual(a: Value, b: Value): boolean {
  if (a === UNKNOWN || b === UNKNOWN) throw UNKNOWABLE;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  // Collections that look alike differ if their types do (an empty list is not `[]`), and types are not tracked.
  if (fingerprint(asKnown(a)) === fingerprint(asKnown(b))) throw UNKNOWABLE;
  return false;
}

type Collection = Value[] | ValueObject;

function unifyCollections(collections: Collection[]): Collection[] {
  const copies = collections.map((collection) => (Array.isArray(collection) ? [...collection] : { ...collection }));
  const shapes = new Set(copies.map((copy) => Object.keys(copy).sort().join()));
  // Of one shape, they are unified attribute by attribute. Otherwise they become maps or lists of one type.
  const groups = new Map<string, [ValueObject, string][]>();
  for (const copy of copies) {
    for (const key of Object.keys(copy)) {
      const name = shapes.size === 1 ? key : '';
      const group = groups.get(name) ?? [];
      group.push([copy as ValueObject, key]);
      groups.set(name, group);
    }
  }
  for (const group of groups.values()) {
    const unified = unify(group.map(([copy, key]) => copy[key] ?? null));
    group.forEach(([copy, key], index) => (copy[key] = unified[index] ?? null));
  }
  return copies;
}

/** Gives values one type, as the elements of a list must have: numbers and bools beside a string become strings. */
export function unify(values: Value[]): Value[] {
  if (values.some((value) => typeof value === 'string')) {
    return values.map((value) => (typeof value === 'number' || typeof value === 'boolean' ? asString(value) : value));
  }
  const isPlain = (value: Value): value is Collection =>
    typeof value === 'object' && value !== null && !isSet(value) && !isPartial(value);
  const collections = values.filter(isPlain);
  if (collections.length < 2) return values;
  const unified = unifyCollections(collections);
  let next = 0;
  return values.map((value) => (isPlain(value) ? (unified[next++] ?? value) : value));
}

export function unifyObject(object: ValueObject): ValueObject {
  const values = unify(Object.values(object));
  return Object.fromEntries(Object.keys(object).map((key, index) => [key, values[index] ?? null]));
}

/** The result of `compute`, or `UNKNOWN` if it fails. A `RangeError` is a string or a chain of references too long. */
export function orUnknown(compute: () => Value): Value {
  try {
    return compute();
  } catch (error) {
    if (error === INVALID || error === UNKNOWABLE || error instanceof RangeError) return UNKNOWN;
    throw error;
  }
}
