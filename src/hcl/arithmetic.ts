// Terraform's numbers are binary with 512 bits, so that 0.1 + 0.2 == 0.3 and yet 1.1 * 3 != 3.3.
// Here a number stands for the one that Terraform reads from its decimal spelling. Any other result is an `Interval`.
import { UNKNOWABLE } from './failure.ts';
import { Interval } from './value.ts';
import { spend } from './work.ts';

export type Numeric = number | Interval;
export type Operator = '+' | '-' | '*' | '/';

type Fraction = [numerator: bigint, denominator: bigint];

const PRECISION = 512;
/** As many decimal digits as a JavaScript number always keeps. */
const DIGITS = 15;

/** Whether a JavaScript number loses nothing of a decimal one. */
export function fitsNumber(text: string): boolean {
  if (/^[+-]?\d+$/.test(text)) return Number.isSafeInteger(Number(text));
  const digits = text.replace(/e.*|\D/gi, '').replace(/^0+/, '');
  const size = Math.abs(Number(text));
  return digits === '' || (!/[1-9]/.test(digits.slice(DIGITS)) && size > 1e-100 && size <= Number.MAX_SAFE_INTEGER);
}

function decimalOf(number: number): [digits: string, exponent: number] {
  const [mantissa = '', exponent] = Math.abs(number).toExponential().split('e');
  return [mantissa.replace('.', ''), Number(exponent)];
}

const signOf = (number: number): string => (number < 0 || Object.is(number, -0) ? '-' : '');

/** As `tostring` spells it: never with an exponent. */
export function plainText(number: number): string {
  if (Math.abs(number) >= 1e-6) return String(number);
  const [digits, exponent] = decimalOf(number);
  return signOf(number) + (number === 0 ? '0' : `0.${'0'.repeat(-exponent - 1)}${digits}`);
}

/** As Go's `%g` spells it: with an exponent if that is below -4, or `limit` or more. */
export function shortText(number: number, limit: number): string {
  const [digits, exponent] = decimalOf(number);
  if (exponent >= -4 && exponent < limit) return plainText(number);
  const power = `${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
  return `${signOf(number)}${digits.replace(/^(\d)(?=\d)/, '$1.')}e${power}`;
}

const bitsOf = (number: bigint): number => number.toString(2).length;

/** A half goes to the even number. */
function nearest(numerator: bigint, denominator: bigint): bigint {
  const [whole, rest] = [numerator / denominator, (numerator % denominator) * 2n];
  return whole + (rest > denominator || (rest === denominator && whole % 2n === 1n) ? 1n : 0n);
}

/** To the nearest number of 512 bits. */
function rounded([numerator, denominator]: Fraction): Fraction {
  if (denominator < 0n) return rounded([-numerator, -denominator]);
  const size = numerator < 0n ? -numerator : numerator;
  let scale = 1n << BigInt(PRECISION - bitsOf(size) + bitsOf(denominator));
  if (bitsOf((size * scale) / denominator) > PRECISION) scale >>= 1n;
  return [nearest(size * scale, denominator) * (numerator < 0n ? -1n : 1n), scale];
}

function exactly(number: number): Fraction {
  const [whole = '', decimals = ''] = plainText(number).split('.');
  return [BigInt(whole + decimals), 10n ** BigInt(decimals.length)];
}

/** As Go's `%.2f` spells it. */
export function fixedText(number: number, decimals: number): string {
  spend(100);
  const [numerator, denominator] = rounded(exactly(Math.abs(number)));
  const digits = String(nearest(numerator * 10n ** BigInt(decimals), denominator)).padStart(decimals + 1, '0');
  return signOf(number) + (decimals > 0 ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits);
}

const areSame = ([a, b]: Fraction, [c, d]: Fraction): boolean => a * d === c * b;
/** Whether binary holds it exactly, at any precision: 1.5, and not 0.1. */
const isBinary = (number: number): boolean => areSame(exactly(number), rounded(exactly(number)));

const ON_FRACTIONS: Record<Operator, (a: Fraction, b: Fraction) => Fraction> = {
  '+': ([a, b], [c, d]) => [a * d + c * b, b * d],
  '-': ([a, b], [c, d]) => [a * d - c * b, b * d],
  '*': ([a, b], [c, d]) => [a * c, b * d],
  '/': ([a, b], [c, d]) => [a * d, b * c],
};

const ON_NUMBERS: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

export const boundsOf = (number: Numeric): [number, number] =>
  number instanceof Interval ? [number.low, number.high] : [number, number];

/** All that lies between some numbers, and their rounding errors. */
export function around(...numbers: number[]): Interval {
  const size = Math.max(...numbers.map(Math.abs));
  if (!(size <= Number.MAX_SAFE_INTEGER)) throw UNKNOWABLE;
  const error = size * 1e-14 + 1e-100;
  return new Interval(Math.min(...numbers) - error, Math.max(...numbers) + error);
}

/** `isPrecise`: an operand is known to have 512 bits, as a written number has. What `length` counts has only 64. */
export function calculate(operator: Operator, a: Numeric, b: Numeric, isPrecise: boolean = false): Numeric {
  const apply = ON_NUMBERS[operator];
  if (operator === '/' && Math.sign(boundsOf(b)[0]) * Math.sign(boundsOf(b)[1]) <= 0) throw UNKNOWABLE;
  if (typeof a === 'number' && typeof b === 'number') {
    const result = apply(a, b);
    if ([a, b, result].every(Number.isSafeInteger) && (operator !== '/' || a % b === 0)) return result;
    spend(100);
    const short = result.toPrecision(DIGITS);
    if (fitsNumber(short)) {
      const precise = rounded(ON_FRACTIONS[operator](rounded(exactly(a)), rounded(exactly(b))));
      const isSame = areSame(precise, rounded(exactly(Number(short))));
      if (isSame && (isPrecise || isBinary(Number(short)) || !isBinary(a) || !isBinary(b)))
        return Number(short) || result;
    }
  }
  const [lefts, rights] = [boundsOf(around(...boundsOf(a))), boundsOf(around(...boundsOf(b)))];
  return around(...lefts.flatMap((left) => rights.map((right) => apply(left, right))));
}

/** The result of a function that never falls or never rises, if it is the same all over an interval. */
export function throughout<Result>(number: Numeric, apply: (number: number) => Result): Result {
  const [low, high] = boundsOf(number);
  if (apply(low) !== apply(high)) throw UNKNOWABLE;
  return apply(low);
}

export function negate(number: Numeric): Numeric {
  return number instanceof Interval ? new Interval(-number.high, -number.low) : -number;
}

export function remainder(a: Numeric, b: Numeric): Numeric {
  if (b === 0) return a;
  if (Number.isInteger(a) && Number.isInteger(b) && a !== 0) return ((a as number) % (b as number)) + 0;
  const times = throughout(calculate('/', a, b), Math.trunc) + 0;
  return calculate('-', a, calculate('*', b, times));
}

/** Negative, zero or positive. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  return throughout(calculate('-', a, b), Math.sign);
}
