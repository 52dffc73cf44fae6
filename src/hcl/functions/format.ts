import { fixedText, shortText, throughout } from '../arithmetic.ts';
import { asBoolean, asInteger, asKnown, asNumeric, asString, composed, orUnknown } from '../convert.ts';
import { INVALID, required, UNKNOWABLE } from '../failure.ts';
import { Loose, UNKNOWN, type Value } from '../value.ts';
import { spend, spendOnText } from '../work.ts';
import { encodeJson } from './encoding.ts';
import { charactersOf, stringList } from './strings.ts';
import { type FunctionTable, variadic } from './table.ts';

const DIRECTIVE = /%%|%([-+ 0#]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?(.?)/gs;
const MAX_DECIMALS = 100;
const RADIX: Record<string, number> = { b: 2, o: 8, d: 10, x: 16, X: 16 };

interface Directive {
  flags: string;
  width: number;
  precision?: number;
  verb: string;
}

function digitsOf({ verb, precision }: Directive, value: Value): string {
  if (verb === 'f') {
    if ((precision ?? 0) > MAX_DECIMALS) throw UNKNOWABLE;
    return throughout(asNumeric(value), (number) => fixedText(number, precision ?? 6));
  }
  if (precision !== undefined) throw UNKNOWABLE;
  const digits = asInteger(value).toString(RADIX[verb]);
  return verb === 'X' ? digits.toUpperCase() : digits;
}

function spellNumber(directive: Directive, value: Value): string {
  const { flags, width } = directive;
  if (flags.includes('#') || (flags.includes('-') && flags.includes('0'))) throw UNKNOWABLE;
  const signed = digitsOf(directive, value);
  const sign = signed.startsWith('-') ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
  const digits = signed.replace('-', '');
  if (flags.includes('0')) return sign + digits.padStart(width - sign.length, '0');
  return flags.includes('-') ? (sign + digits).padEnd(width) : (sign + digits).padStart(width);
}

function spellText({ verb, flags, precision }: Directive, value: Value): string {
  if (verb === 'v') {
    if (value instanceof Loose) throw UNKNOWABLE;
    if (flags.includes('#')) return encodeJson(value);
    return typeof value === 'number' ? shortText(value, 6) : typeof value === 'string' ? value : encodeJson(value);
  }
  const text = precision ? charactersOf(asString(value)).slice(0, precision).join('') : asString(value);
  return verb === 'q' ? encodeJson(text) : text;
}

function spell(directive: Directive, value: Value): string {
  const { verb, flags, width } = directive;
  if (verb === 't') return String(asBoolean(value));
  if (verb === 'f' || RADIX[verb]) return spellNumber(directive, value);
  if (!/[sqv]/.test(verb)) throw /[eEgG%]/.test(verb) ? UNKNOWABLE : INVALID;
  const text = spellText(directive, value);
  if (width === 0) return text;
  const padding = (flags.includes('0') ? '0' : ' ').repeat(Math.max(0, width - charactersOf(text).length));
  return flags.includes('-') ? text + padding : padding + text;
}

function format(template: Value, ...values: Value[]): string {
  let next = 0;
  let used = 0;
  // Older releases give up on a bare null.
  if (values.includes(null)) throw UNKNOWABLE;
  spendOnText(asString(template).length);
  const text = asString(template).replace(DIRECTIVE, (whole, ...groups: (string | undefined)[]) => {
    const [flags = '', width = '0', precision, position, verb = ''] = groups;
    if (whole === '%%') return '%';
    spend(8);
    spendOnText(Number(width));
    next = position ? Number(position) : next + 1;
    used = Math.max(used, next);
    const directive = { flags, width: Number(width), verb, ...(precision !== undefined && { precision: +precision }) };
    const spelled = spell(directive, asKnown(required(values[next - 1])));
    spendOnText(spelled.length);
    return spelled;
  });
  if (used < values.length) throw INVALID;
  return composed(text);
}

function formatlist(template: Value, ...values: Value[]): Value {
  if (values.includes(UNKNOWN) || values.includes(null)) throw UNKNOWABLE;
  const [length = 1, otherLength] = new Set(values.filter((value) => Array.isArray(value)).map((list) => list.length));
  if (otherLength !== undefined) throw INVALID;
  const text = asString(template);
  const rowAt = (index: number): Value[] => values.map((e) => (Array.isArray(e) ? (e[index] as Value) : e));
  return stringList(Array.from({ length }, (_, index) => orUnknown(() => format(text, ...rowAt(index)))));
}

export const FORMAT_FUNCTIONS: FunctionTable = { format: variadic(1, format), formatlist: variadic(1, formatlist) };
