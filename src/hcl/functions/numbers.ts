import { around, calculate, compareNumbers, negate, type Numeric, throughout } from '../arithmetic.ts';
import { asInteger, asList, asNumber, asNumeric, asString } from '../convert.ts';
import { INVALID, UNKNOWABLE } from '../failure.ts';
import { NUMBER } from '../types.ts';
import { typeOf, type Value } from '../value.ts';
import { type FunctionTable, variadic } from './table.ts';

const extreme = (sign: number): FunctionTable[string] =>
  variadic(1, (...values) =>
    values.map(asNumeric).reduce((best, next) => (compareNumbers(next, best) * sign > 0 ? next : best)),
  );

function parseint(value: Value, radix: Value): Value {
  const [text, base] = [asString(value), asInteger(radix)];
  if (typeof value === 'boolean' || typeOf(value) === NUMBER || base < 2 || base > 62) throw INVALID;
  if (base > 36 || typeof value !== 'string') throw UNKNOWABLE;
  const digits = [...text.replace(/^[+-]/, '')];
  // JavaScript would stop at the first wrong digit.
  if (digits.length === 0 || digits.some((digit) => !(parseInt(digit, 36) < base))) throw INVALID;
  if (!Number.isSafeInteger(parseInt(text, base))) throw UNKNOWABLE;
  return parseInt(text, base) + 0;
}

/** Terraform works this out with 64 bits, and Go may round the last of them otherwise. */
function pow(base: Value, exponent: Value): Numeric {
  const [a, b] = [asNumber(base), asNumber(exponent)];
  if (![a, b, a ** b].every(Number.isSafeInteger) || b < 0) return around(a ** b * (1 - 1e-12), a ** b * (1 + 1e-12));
  return Math.abs(a) > 1 ? Number(BigInt(a) ** BigInt(b)) : a ** b;
}

export const NUMBER_FUNCTIONS: FunctionTable = {
  abs(value) {
    const number = asNumeric(value);
    return typeof number === 'number' ? Math.abs(number) : compareNumbers(number, 0) < 0 ? negate(number) : number;
  },
  ceil: (number) => throughout(asNumeric(number), Math.ceil) + 0,
  floor: (number) => throughout(asNumeric(number), Math.floor) + 0,
  max: extreme(1),
  min: extreme(-1),
  parseint,
  pow,
  signum: (number) => Math.sign(asInteger(number)),
  sum(list) {
    if (asList(list).length === 0) throw INVALID;
    return asList(list)
      .map(asNumeric)
      .reduce((total, number) => calculate('+', total, number));
  },
};
