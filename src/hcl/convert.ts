// Reads a value as what an operator or a function needs. Each throws `INVALID` or `UNKNOWABLE` if it is not that.
import { fitsNumber, type Numeric, plainText } from './arithmetic.ts';
import { INVALID, mayFail, UNKNOWABLE } from './failure.ts';
import { Interval, isKnown, isObject, isPartial, isSet, Loose, sortedEntries, UNKNOWN } from './value.ts';
import type { Value, ValueObject } from './value.ts';
import { spend, spendOnText } from './work.ts';

function refuse(value: Value | undefined): never {
  throw value === UNKNOWN || value instanceof Interval ? UNKNOWABLE : INVALID;
}

export function asString(value: Value | undefined): string {
  if (typeof value === 'string') return value;
  if (value instanceof Loose) return asString(value.value);
  if (typeof value === 'boolean') return String(value);
  return typeof value === 'number' ? plainText(value) : refuse(value);
}

export const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export function asNumber(value: Value | undefined): number {
  if (typeof value === 'number') return value;
  if (value instanceof Loose) return asNumber(value.value);
  if (typeof value !== 'string') return refuse(value);
  spendOnText(value.length);
  if (DECIMAL.test(value)) return fitsNumber(value) ? Number(value) : refuse(UNKNOWN);
  // Go also reads infinity, and powers of two as in 1p4.
  return refuse(/^[+-]?([Ii]nf|[\d.]+[pP][+-]?\d+)$/.test(value) ? UNKNOWN : value);
}

export function asNumeric(value: Value | undefined): Numeric {
  return value instanceof Interval ? value : asNumber(value);
}

export function asInteger(value: Value | undefined): number {
  const number = asNumber(value);
  return Number.isInteger(number) ? number + 0 : refuse(value);
}

export function asBoolean(value: Value | undefined): boolean {
  if (value instanceof Loose) return typeof value.value === 'number' ? refuse(UNKNOWN) : asBoolean(value.value);
  if (value === true || value === 'true' || value === '1') return true;
  return value === false || value === 'false' || value === '0' ? false : refuse(value);
}

/** A list, a tuple or a set. */
export function asList(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : refuse(value);
}

/** A list or a tuple. */
export function asSequence(value: Value | undefined): Value[] {
  return Array.isArray(value) && !isSet(value) ? value : refuse(value);
}

export function asObject(value: Value | undefined): ValueObject {
  if (!isObject(value)) return refuse(value);
  return isPartial(value) ? refuse(UNKNOWN) : value;
}

export function asKnown(value: Value): Value {
  return isKnown(value) ? value : refuse(UNKNOWN);
}

/** Terraform keeps every string in Unicode's composed form. */
export function composed(text: string): string {
  spendOnText(text.length);
  return /[\u0300-\uffff]/.test(text) ? text.normalize() : text;
}

/** The keys and values that `for` and `for_each` see. A set's keys are its values. */
export function entriesOf(collection: Value): [Value, Value][] {
  if (!Array.isArray(collection)) return sortedEntries(asObject(collection));
  spend(collection.length);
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

/** One unknown element leaves the rest of a collection known. */
export function orUnknown(compute: () => Value): Value {
  try {
    return compute();
  } catch (error) {
    if (error !== UNKNOWABLE) throw error;
    mayFail();
    return UNKNOWN;
  }
}
