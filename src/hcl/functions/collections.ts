import { oncePer } from '../../util/memo.ts';
import { asBoolean, asInteger, asKnown, asList, asNumber, asObject, asString, elementOf, exact } from '../convert.ts';
import { INVALID, unify, unifyObject, UNKNOWABLE } from '../convert.ts';
import { fingerprint, isObject, isPartial, isSet, setOf, UNKNOWN, type Value, type ValueObject } from '../value.ts';
import { charactersOf } from './strings.ts';
import type { FunctionTable } from './table.ts';

/** Terraform's own limit on `range`. */
const MAX_RANGE = 1024;
const MAX_PRODUCT = 1_000_000;

// Every instance of a block or module may ask these of the same large collection.
const keysOf = oncePer((object: ValueObject) => Object.keys(object).sort());
const valuesOf = oncePer((object: ValueObject) => keysOf(object).map((key): Value => object[key] ?? null));
const positionsIn = oncePer(
  (list: Value[]) => new Map(list.map((element, position) => [fingerprint(element), position] as const).reverse()),
);

function positionOf(list: Value, element: Value): number | undefined {
  return positionsIn(asList(asKnown(list))).get(fingerprint(asKnown(element)));
}

function flatten(value: Value): Value[] {
  if (value === UNKNOWN) throw UNKNOWABLE;
  return Array.isArray(value) ? value.flatMap(flatten) : [value];
}

function range(...values: Value[]): Value {
  const numbers = values.map(asNumber);
  const [start = 0, limit = 0, step = limit < start ? -1 : 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const length = Math.ceil(exact((limit - start) / step));
  if (length < 0 || length > MAX_RANGE) throw INVALID;
  return Array.from({ length }, (_, index) => exact(start + index * step));
}

function setproduct(...values: Value[]): Value {
  const lists = values.map((value) => unify(asList(value)));
  if (lists.reduce((size, list) => size * list.length, 1) > MAX_PRODUCT) throw UNKNOWABLE;
  const rows = lists.reduce<Value[][]>((heads, list) => heads.flatMap((head) => list.map((e) => [...head, e])), [[]]);
  return values.some(isSet) ? setOf(rows) : rows;
}

function required<Found>(found: Found | undefined): Found {
  if (found === undefined) throw INVALID;
  return found;
}

const nullOr =
  (convert: (value: Value) => Value) =>
  (value: Value): Value =>
    value === null ? null : convert(value);

export const COLLECTION_FUNCTIONS: FunctionTable = {
  alltrue: (list) => asList(list).every((element) => element !== null && asBoolean(element)),
  anytrue: (list) => asList(list).some((element) => element !== null && asBoolean(element)),
  coalesce: (...values) => required(unify(values).find((value) => value !== null && value !== '')),
  coalescelist: (...lists) => required(lists.find((list) => list !== null && asList(list).length > 0)),
  compact: (list) => asList(list).flatMap((element) => (element === null || element === '' ? [] : asString(element))),
  concat: (...lists) => lists.flatMap(asList),
  contains: (list, element) => positionOf(list, element) !== undefined,
  distinct: (list) => [
    ...new Map<string, Value>(unify(asList(asKnown(list))).map((e) => [fingerprint(e), e])).values(),
  ],
  element: (list, index) => required(asList(list).at(asInteger(index) % asList(list).length)),
  flatten: (list) => flatten(asList(list)),
  index: (list, element) => required(positionOf(list, element)),
  keys: (object) => keysOf(asObject(object)),
  length(value) {
    if (typeof value === 'string') return charactersOf(value).length;
    return (isObject(value) ? keysOf(asObject(value)) : asList(value)).length;
  },
  lookup(object, key, ...fallback) {
    const isAbsent = !isPartial(object) && !Object.hasOwn(asObject(object), asString(key));
    return isAbsent ? required(fallback[0]) : elementOf(object, key);
  },
  merge: (...objects) =>
    Object.fromEntries(objects.flatMap((object) => (object === null ? [] : Object.entries(asObject(object))))),
  one: (list) => required(asList(list).length > 1 ? undefined : (asList(list)[0] ?? null)),
  range,
  reverse: (list) => asList(list).toReversed(),
  setintersection: (first, ...others) =>
    setOf(asList(first).filter((element) => others.every((other) => positionOf(other, element) !== undefined))),
  setproduct,
  setsubtract: (list, removed) => setOf(asList(list).filter((element) => positionOf(removed, element) === undefined)),
  setunion: (...lists) => setOf(unify(lists.flatMap(asList))),
  slice(list, from, to) {
    const [elements, start, end] = [asList(list), asInteger(from), asInteger(to)];
    if (start < 0 || start > end || end > elements.length) throw INVALID;
    return elements.slice(start, end);
  },
  sort: (list) => asList(list).map(asString).sort(),
  values: (object) => valuesOf(asObject(object)),
  zipmap(keys, values) {
    if (asList(keys).length !== asList(values).length) throw INVALID;
    return Object.fromEntries(asList(keys).map((key, index) => [asString(key), asList(values)[index] ?? null]));
  },

  nonsensitive: (value) => value,
  sensitive: (value) => value,
  tobool: nullOr(asBoolean),
  tolist: nullOr((list) => unify([...asList(list)])),
  tomap: nullOr((object) => unifyObject(asObject(object))),
  tonumber: nullOr(asNumber),
  toset: nullOr((list) => setOf(unify(asList(list)))),
  tostring: nullOr(asString),
};
