// A resource's attributes have the types of its provider's schema, which the evaluator does not have.
import type { Json } from '../util/json.ts';
import { oncePer } from '../util/memo.ts';
import { fitsNumber } from './arithmetic.ts';
import { DECIMAL } from './convert.ts';
import { convert } from './type-conversion.ts';
import { UNSURE } from './types.ts';
import { isCollection, isNull, isPartial, lazyObject, Loose, mapElements, nullOf, typed, UNKNOWN } from './value.ts';
import type { Value } from './value.ts';

function fromRecord(value: Json | undefined): Value {
  if (value === undefined) return UNKNOWN;
  if (value === null) return nullOf(UNSURE);
  if (typeof value === 'number') return fitsNumber(String(value)) ? value : UNKNOWN;
  if (typeof value !== 'object') return value;
  return typed(Array.isArray(value) ? value.map(fromRecord) : lazyObject(Object.entries(value), fromRecord), UNSURE);
}

/** State spells a list as it does a set, and a map as it does an object. */
export const fromState = oncePer((attributes: Json & object): Value => fromRecord(attributes));

/** The provider may take "2048" as a number. */
function loosenStrings(value: Value): Value {
  if (isCollection(value) && !isPartial(value)) return typed(mapElements(value, loosenStrings), UNSURE);
  if (typeof value !== 'string') return value;
  if (DECIMAL.test(value)) return String(Number(value)) === value ? new Loose(value) : UNKNOWN;
  return value === 'true' || value === 'false' ? new Loose(value) : value;
}

/** What a reference to an argument gives. A null one is left to the provider. */
export function fromArgument(value: Value): Value {
  return isNull(value) ? UNKNOWN : loosenStrings(convert(value, UNSURE));
}
