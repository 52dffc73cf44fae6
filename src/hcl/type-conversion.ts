import { asBoolean, asList, asNumeric, asObject, asString, elementOf, orUnknown } from './convert.ts';
import { setOf } from './equality.ts';
import { INVALID, mayFail, required } from './failure.ts';
import { ANY, type CollectionKind, collectionType, converts, elementType, elementTypeFor } from './types.ts';
import { type Type, unify, UNSURE } from './types.ts';
import { declaredTypeOf, Interval, isCollection, isNull, isObject, isPartial, isSet, Loose } from './value.ts';
import { type Collection, mapElements, nullOf, typed, typeOf, UNKNOWN, type Value } from './value.ts';

/** What is left known of a value that Terraform converts to a type that tfpx cannot tell. */
function loosen(value: Value): Value {
  if (isNull(value)) return nullOf(UNSURE);
  if (typeof value === 'number' || typeof value === 'boolean') return new Loose(value);
  if (!isCollection(value) || isPartial(value)) return value instanceof Interval ? UNKNOWN : value;
  // A tuple may become a set, with other keys and another order, and a set may become a list.
  if (Array.isArray(value) && value.length > 0 && (isSet(value) || !declaredTypeOf(value))) return UNKNOWN;
  return typed(mapElements(value, loosen), UNSURE);
}

/** A bare null goes with any type. */
function sharedTypeOf(elements: Collection): Type {
  const types = new Set(Object.values(elements).map(typeOf));
  types.delete(ANY);
  if ([...types].some(({ hasUnsure }) => hasUnsure)) return UNSURE;
  if (types.size > 1) throw INVALID;
  return [...types][0] ?? ANY;
}

function nullAs(from: Type, type: Type): Value {
  if (!type.hasAny || from === ANY) return nullOf(type);
  return nullOf(from.kind === type.kind && elementType(type) === ANY && type.names.length === 0 ? from : UNSURE);
}

function toCollection(value: Value, kind: CollectionKind, wanted: Type): Value {
  const from = typeOf(value);
  const given = kind === 'map' ? asObject(value) : asList(value);
  let element = from === UNSURE && wanted === ANY ? UNSURE : required(elementTypeFor(from, wanted));
  // A list's elements have one type already, though it may not be known which.
  const isUniform = wanted === ANY && from !== UNSURE && declaredTypeOf(value);
  let elements = mapElements(given, (inner) => (isUniform ? inner : convert(inner, element)));
  if (element.hasAny && Object.keys(elements).length > 0) {
    // Each `any` has kept the type that it was given, and the elements must agree on one.
    if (kind === 'set') sharedTypeOf(elements);
    element = required(unify(Object.values(elements).map(typeOf)));
    elements = mapElements(elements, (inner) => convert(inner, element));
    if (!element.hasUnsure) element = sharedTypeOf(elements);
  }
  return kind === 'set' ? setOf(elements as Value[], element) : typed(elements, collectionType(kind, element));
}

function convertKnown(value: Value, type: Type): Value {
  const from = typeOf(value);
  if (from === type && !type.hasUnsure) return value;
  if (from.hasUnsure || type.hasUnsure) mayFail();
  if (!converts(from, type)) throw INVALID;
  if (isNull(value)) return nullAs(from, type);
  switch (type.kind) {
    case 'string':
      return asString(value);
    case 'number':
      return asNumeric(value);
    case 'bool':
      return asBoolean(value);
    case 'list':
    case 'set':
    case 'map':
      return toCollection(value, type.kind, elementType(type));
    case 'tuple':
      if (asList(value).length !== type.parts.length) throw INVALID;
      return mapElements(asList(value), (inner, at) => convert(inner, type.parts[Number(at)] ?? ANY));
    case 'object':
      if (!isObject(value)) throw INVALID;
      return Object.fromEntries(
        type.names.map((name, at) => [name, convert(elementOf(value, name), type.parts[at] ?? ANY)]),
      );
    default:
      return loosen(value);
  }
}

/** Terraform's conversion of a value to a type. Throws `INVALID` if it does not fit. */
export function convert(value: Value, type: Type): Value {
  return type === ANY || value === UNKNOWN ? value : orUnknown(() => convertKnown(value, type));
}

/** An argument that a function declares as a list or set of some type. */
export function elementsAs(kind: 'list' | 'set', element: Type, value: Value | undefined): Value[] {
  return asList(convert(asList(value), collectionType(kind, element)));
}
