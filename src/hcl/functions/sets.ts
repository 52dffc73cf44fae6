import { asList } from '../convert.ts';
import { fingerprint, setOf } from '../equality.ts';
import { required, UNKNOWABLE } from '../failure.ts';
import { elementsAs } from '../type-conversion.ts';
import { ANY, collectionType, elementType, tupleType, type Type, unify } from '../types.ts';
import { declaredTypeOf, isSet, typed, typeOf, type Value } from '../value.ts';
import { spend } from '../work.ts';
import { type FunctionTable, variadic } from './table.ts';

const elementTypeOf = (collection: Value[]): Type => elementType(typeOf(collection));

/** The arguments become sets of one type first, so that 1 meets "1". */
function combine(values: Value[], operation: (a: Value[], b: Value[]) => Value[]): Value {
  const sets = values.map((value) => elementsAs('set', ANY, value));
  const types = sets.filter((set) => set.length > 0 || elementTypeOf(set) !== ANY).map(elementTypeOf);
  const type = types.length > 0 ? required(unify(types)) : ANY;
  const converted = sets.map((set) => elementsAs('set', type, set));
  if (new Set(converted.map(typeOf)).size > 1) throw UNKNOWABLE;
  return setOf(converted.reduce(operation), elementTypeOf(converted[0] ?? []));
}

const keeping =
  (ifShared: boolean) =>
  (set: Value[], other: Value[]): Value[] => {
    const prints = new Set(other.map((element) => fingerprint(element)));
    return set.filter((element) => prints.has(fingerprint(element)) === ifShared);
  };

function setproduct(...values: Value[]): Value {
  const lists = values.map((value) =>
    declaredTypeOf(value)?.parts[0] ? asList(value) : elementsAs('list', ANY, value),
  );
  spend(lists.reduce((size, list) => size * Math.max(list.length, 1), lists.length));
  const rows = lists.reduce<Value[][]>((heads, list) => heads.flatMap((head) => list.map((e) => [...head, e])), [[]]);
  const type = tupleType(lists.map(elementTypeOf));
  return values.some(isSet) ? setOf(rows, type) : typed(rows, collectionType('list', type));
}

export const SET_FUNCTIONS: FunctionTable = {
  setintersection: variadic(1, (...sets) => combine(sets, keeping(true))),
  setproduct: variadic(2, setproduct),
  setsubtract: (set, removed) => combine([set, removed], keeping(false)),
  setunion: variadic(1, (...sets) => combine(sets, (a, b) => a.concat(b))),
};
