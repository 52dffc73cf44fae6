import { asBoolean, asInteger, asNumber, asString, INVALID, orUnknown, UNKNOWABLE } from '../convert.ts';
import { UNKNOWN, type Value } from '../value.ts';
import { encodeJson } from './encoding.ts';
import { charactersOf } from './strings.ts';
import type { FunctionTable } from './table.ts';

const DIRECTIVE = /%([-+ 0#]*)([1-9]\d*)?(?:\.(\d+))?(?:\[(\d+)\])?(.?)/gs;
const RADIX: Record<string, number> = { b: 2, o: 8, d: 10, x: 16, X: 16 };

function spell(verb: string, precision: number | undefined, value: Value | undefined): string {
  if (verb === 's') return charactersOf(asString(value)).slice(0, precision).join('');
  if (verb === 'f') {
    const [number, digits] = [asNumber(value), precision ?? 6];
    // Go and JavaScript round a half differently.
    if (Math.abs(number * 10 ** digits) % 1 === 0.5) throw UNKNOWABLE;
    return number.toFixed(digits);
  }
  if (precision !== undefined) throw UNKNOWABLE;
  if (verb === 't') return String(asBoolean(value));
  if (verb === 'q') return encodeJson(asString(value));
  if (verb === 'v') return typeof value === 'object' ? encodeJson(value) : asString(value);
  if (!RADIX[verb]) throw UNKNOWABLE;
  const digits = asInteger(value).toString(RADIX[verb]);
  return verb === 'X' ? digits.toUpperCase() : digits;
}

function pad(text: string, flags: string, width: number): string {
  if (flags.includes('-')) return text.padEnd(width);
  if (!flags.includes('0')) return text.padStart(width);
  return text.startsWith('-') ? `-${text.slice(1).padStart(width - 1, '0')}` : text.padStart(width, '0');
}

function format(template: Value, ...values: Value[]): string {
  let next = 0;
  let used = 0;
  const text = asString(template).replace(DIRECTIVE, (_, ...groups: (string | undefined)[]) => {
    const [flags = '', width, precision, position, verb = ''] = groups;
    if (verb === '%') return '%';
    if (/[+ #]/.test(flags)) throw UNKNOWABLE;
    next = position ? Number(position) : next + 1;
    used = Math.max(used, next);
    return pad(spell(verb, precision ? Number(precision) : undefined, values[next - 1]), flags, Number(width ?? 0));
  });
  if (used < values.length) throw INVALID;
  return text;
}

function formatlist(template: Value, ...values: Value[]): Value {
  if (values.includes(UNKNOWN)) throw UNKNOWABLE;
  const [length = 1, otherLength] = new Set(values.filter((value) => Array.isArray(value)).map((list) => list.length));
  if (otherLength !== undefined) throw INVALID;
  return Array.from({ length }, (_, index) =>
    orUnknown(() =>
      format(template, ...values.map((value) => (Array.isArray(value) ? (value[index] ?? null) : value))),
    ),
  );
}

export const FORMAT_FUNCTIONS: FunctionTable = { format, formatlist };
