import { asInteger, asList, asNumber, asString, exact, INVALID } from '../convert.ts';
import type { FunctionTable } from './table.ts';

export const NUMBER_FUNCTIONS: FunctionTable = {
  abs: (number) => Math.abs(asNumber(number)),
  ceil: (number) => exact(Math.ceil(asNumber(number))),
  floor: (number) => Math.floor(asNumber(number)),
  max: (...numbers) => exact(Math.max(...numbers.map(asNumber))),
  min: (...numbers) => exact(Math.min(...numbers.map(asNumber))),
  parseint(text, base) {
    const digits = [...asString(text).replace(/^[+-]/, '')];
    // JavaScript would stop at the first wrong digit.
    if (digits.length === 0 || digits.some((digit) => !(parseInt(digit, 36) < asInteger(base)))) throw INVALID;
    return exact(parseInt(asString(text), asInteger(base)));
  },
  pow: (base, exponent) => exact(asNumber(base) ** asNumber(exponent)),
  signum: (number) => Math.sign(asNumber(number)),
  sum(list) {
    if (asList(list).length === 0) throw INVALID;
    return asList(list).reduce<number>((total, number) => exact(total + asNumber(number)), 0);
  },
};
