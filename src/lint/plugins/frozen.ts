import { exactDigits } from '../../util/exact-json.ts';

/** A copy of plain data that no rule can edit. A number that JSON cannot hold exactly becomes its digits. */
export function frozen<Value>(value: Value): Value {
  if (typeof value === 'string') return (exactDigits(value) ?? value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = Array.isArray(value)
    ? value.map(frozen)
    : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, frozen<unknown>(inner)]));
  return Object.freeze(copy) as Value;
}
