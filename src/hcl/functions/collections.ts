import { compareStrings } from '../../util/go-string.ts';
import { oncePer } from '../../util/memo.ts';
import { calculate, compareNumbers, type Numeric } from '../arithmetic.ts';
import { asInteger, asKnown, asList, asNumeric, asObject, asSequence, asString, elementOf } from '../convert.ts';
import { areEqual, distinct } from '../equality.ts';
import { INVALID, mayFail, required, UNKNOWABLE } from '../failure.ts';
import { convert, elementsAs } from '../type-conversion.ts';
import { ANY, BOOL, collectionType, elementType, NUMBER, STRING, type Type, unify, UNSURE } from '../types.ts';
import { declaredTypeOf, isNull, isObject, isPartial, Loose, nullOf, sortedEntries } from '../value.ts';
import { typed, typeOf, UNKNOWN, type Value, type ValueObject } from '../value.ts';
import { spend } from '../work.ts';
import { charactersOf, stringList, stringsIn } from './strings.ts';
import { type FunctionTable, lookup, variadic } from './table.ts';

/** Terraform's own limit on `range`. */
const MAX_RANGE = 1024;

/** The type of what is made from a collection's elements. From a tuple or an object it is again one of those. */
function derived(from: Value, kind: 'list' | 'map', element?: Type): Type | undefined {
  const type = declaredTypeOf(from);
  return type && type !== UNSURE ? collectionType(kind, element ?? elementType(type)) : type;
}

// Every instance of a block or module may ask these of the same large collection.
const entriesIn = oncePer(sortedEntries);
const keysOf = oncePer((object: ValueObject) => {
  const keys = entriesIn(object).map(([key]) => key);
  return typed(keys, derived(object, 'list', STRING));
});
const valuesOf = oncePer((object: ValueObject) => {
  const values = entriesIn(object).map(([, value]) => value);
  return typed(values, derived(object, 'list'));
});
const primitivesIn = oncePer((list: Value[]) =>
  list.every((element) => typeof element !== 'object' && element !== UNKNOWN)
    ? new Map(list.map((element, position) => [element as Value, position] as const).reverse())
    : undefined,
);

function positionOf(list: Value[], wanted: Value): number | undefined {
  if (isNull(wanted)) throw INVALID;
  const positions = typeof asKnown(wanted) === 'object' ? undefined : primitivesIn(list);
  if (positions) return positions.get(wanted);
  spend(list.length);
  const position = list.findIndex((element) => areEqual(element, wanted));
  return position < 0 ? undefined : position;
}

function flatten(value: Value): Value[] {
  spend(2);
  if (value === UNKNOWN) throw UNKNOWABLE;
  return Array.isArray(value) ? value.flatMap(flatten) : [value];
}

function range(...values: Value[]): Value {
  if (values.length > 3) throw INVALID;
  const [start = 0, limit = 0, given] = [...(values.length === 1 ? [0] : []), ...values.map(asNumeric)];
  const step = given ?? (compareNumbers(limit, start) < 0 ? -1 : 1);
  const direction = Math.sign(compareNumbers(step, 0));
  if (direction === 0) throw UNKNOWABLE;
  if (compareNumbers(limit, start) * direction < 0) throw INVALID;
  const numbers: Numeric[] = [];
  for (let next = start; compareNumbers(limit, next) * direction > 0; next = calculate('+', next, step)) {
    if (numbers.push(next) > MAX_RANGE) throw INVALID;
  }
  return typed(numbers, collectionType('list', NUMBER));
}

/** Lists alone give a list of one type. With a tuple among them, nothing is converted. */
function concat(...values: Value[]): Value {
  const lists = values.map(asSequence);
  const types = lists.map(declaredTypeOf);
  const type = types.every((each) => each !== undefined) ? unify(types) : undefined;
  return typed(
    lists.flatMap((list) => (type ? asList(convert(list, type)) : list)),
    type,
  );
}

function merge(...values: Value[]): Value {
  const merged = Object.fromEntries(values.flatMap((value) => (isNull(value) ? [] : Object.entries(asObject(value)))));
  const types = values.map((value) => (isNull(value) ? typeOf(value) : declaredTypeOf(value)));
  // Terraform checks the type of a null, and may fail to build an object that has the type of one.
  if (values.some((value) => value !== null && isNull(value) && typeOf(value).kind !== 'map')) mayFail();
  if (!types.every((type) => type?.kind === 'map' || type === UNSURE)) return merged;
  if (types.some((type) => type?.hasUnsure)) return typed(merged, UNSURE);
  return typed(merged, new Set(types).size === 1 ? types[0] : undefined);
}

function coalesce(...values: Value[]): Value {
  const type = required(unify(values.map(typeOf)));
  for (const value of values) {
    const converted = convert(value, type);
    if (!isNull(converted) && (converted !== '' || type !== STRING)) return converted;
  }
  throw INVALID;
}

function lookUp(object: Value, key: Value, ...fallbacks: Value[]): Value {
  if (fallbacks.length > 1) throw INVALID;
  if (isPartial(object)) return elementOf(object, key);
  // A map's default gets the type of its elements, and must fit that even if it is not needed.
  const type = declaredTypeOf(asObject(object));
  const isPresent = Object.hasOwn(asObject(object), asString(key));
  const [fallback] =
    isPresent && type === UNSURE ? [] : fallbacks.map((e) => convert(e, type ? elementType(type) : ANY));
  return isPresent ? elementOf(object, key) : required(fallback);
}

const conversionTo =
  (type: Type) =>
  (value: Value): Value =>
    convert(value, type);

const truths = (list: Value): Value[] => elementsAs('list', BOOL, list);

export const COLLECTION_FUNCTIONS: FunctionTable = {
  alltrue: (list) => truths(list).every((element) => asKnown(element) === true),
  anytrue: (list) => truths(list).some((element) => asKnown(element) === true),
  coalesce: variadic(1, coalesce),
  coalescelist: variadic(1, (...lists) => {
    for (const list of lists) {
      if (!isNull(list) && list !== UNKNOWN) asSequence(list);
      else if (!['list', 'tuple'].includes(typeOf(list).kind)) mayFail();
    }
    return required(lists.find((list) => !isNull(list) && asList(list).length > 0));
  }),
  compact: (list) =>
    stringList(elementsAs('list', STRING, list).flatMap((text) => (isNull(text) || text === '' ? [] : asString(text)))),
  concat: variadic(1, concat),
  contains: lookup((list, element) => positionOf(asList(list), element) !== undefined),
  distinct(value) {
    const list = elementsAs('list', ANY, value);
    return typed(distinct(list, elementType(typeOf(list))), typeOf(list));
  },
  element: lookup((list, index) => {
    // Older releases refuse a negative index.
    if (asInteger(index) < 0) mayFail();
    return required(asSequence(list).length > 0 ? asList(list).at(asInteger(index) % asList(list).length) : undefined);
  }),
  flatten: (list) => flatten(asList(list)),
  index: lookup((list, element) => required(positionOf(asSequence(list), element))),
  keys: lookup((object) => keysOf(asObject(object))),
  length: lookup((value) => {
    if (typeof value === 'string') return charactersOf(value).length;
    if (value instanceof Loose) throw UNKNOWABLE;
    return (isObject(value) ? keysOf(asObject(value)) : asList(value)).length;
  }),
  lookup: lookup(variadic(2, lookUp)),
  merge: variadic(0, merge),
  one(list) {
    const [only, ...others] = asList(list);
    if (others.length > 0) throw INVALID;
    return only === undefined ? nullOf(declaredTypeOf(list) ? elementType(typeOf(list)) : ANY) : only;
  },
  range: variadic(1, range),
  reverse: (list) => typed(asList(list).toReversed(), derived(list, 'list')),
  slice: lookup((list, from, to) => {
    const [elements, start, end] = [asSequence(list), asInteger(from), asInteger(to)];
    if (start < 0 || start > end || end > elements.length) throw INVALID;
    spend(end - start);
    return typed(elements.slice(start, end), declaredTypeOf(list));
  }),
  sort(list) {
    spend(4 * asList(list).length);
    return stringList(stringsIn(list).sort(compareStrings));
  },
  values: lookup((object) => valuesOf(asObject(object))),
  zipmap(keys, values) {
    const [names, elements] = [stringsIn(keys), asSequence(values)];
    if (names.length !== elements.length) throw INVALID;
    return typed(Object.fromEntries(names.map((name, at) => [name, elements[at] as Value])), derived(values, 'map'));
  },

  nonsensitive: lookup((value) => value),
  sensitive: lookup((value) => value),
  tobool: conversionTo(BOOL),
  tolist: conversionTo(collectionType('list', ANY)),
  tomap: conversionTo(collectionType('map', ANY)),
  tonumber: conversionTo(NUMBER),
  toset: conversionTo(collectionType('set', ANY)),
  tostring: conversionTo(STRING),
};
