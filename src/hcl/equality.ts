import { compareStrings, goQuoted } from '../util/go-string.ts';
import { compareNumbers, shortText } from './arithmetic.ts';
import { asKnown, asNumeric, asString } from './convert.ts';
import { UNKNOWABLE } from './failure.ts';
import { collectionType, NUMBER, type Type } from './types.ts';
import { declaredTypeOf, isCollection, isNull, sortedEntries, Special } from './value.ts';
import { typed, typeOf, UNKNOWN, type Value } from './value.ts';
import { spend, spendOnText } from './work.ts';

function quoted(text: string): string {
  spendOnText(text.length);
  return goQuoted(text);
}

/** Equal for equal values of one type. With `digits` of 10, it is the text by which Terraform orders a set. */
export function fingerprint(value: Value, digits: number = 17): string {
  spend(2);
  if (isNull(value)) return '~';
  if (value === UNKNOWN || value instanceof Special) throw UNKNOWABLE;
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'boolean') return value ? 'T' : 'F';
  if (typeof value === 'number') return shortText(Number(value.toPrecision(digits)), digits);
  const kind = declaredTypeOf(value)?.kind;
  const [open, close] = kind === 'map' ? '{}' : kind === 'list' || kind === 'set' ? '[]' : '<>';
  const parts = Array.isArray(value)
    ? value.map((element) => `${fingerprint(element, digits)};`)
    : sortedEntries(value ?? {}).map(
        ([key, element]) => `${kind === 'map' ? `${quoted(key)}:` : ''}${fingerprint(element, digits)};`,
      );
  return `${open}${parts.join('')}${close}`;
}

/** The first of each value, among known values of one type. */
export function distinct(elements: Value[], type: Type): Value[] {
  asKnown(elements);
  if (type.hasUnsure && elements.length > 1) throw UNKNOWABLE;
  const seen = new Set<string>();
  return elements.filter((element) => seen.size < seen.add(fingerprint(element)).size);
}

/** Distinct elements in Terraform's order. With an unknown element, even the size is unknown. */
export function setOf(elements: Value[], type: Type): Value[] {
  spend(4 * elements.length);
  const ranked = distinct(elements, type).map((value): { value: Value; rank: string } => ({
    value,
    rank: typeof value === 'string' ? value : fingerprint(value, 10),
  }));
  ranked.sort((a, b) => {
    if (isNull(a.value) || isNull(b.value)) return isNull(a.value) ? 1 : -1;
    return type === NUMBER ? (a.value as number) - (b.value as number) : compareStrings(a.rank, b.rank);
  });
  return typed(
    ranked.map(({ value }): Value => value),
    collectionType('set', type),
  );
}

/** Whether two values differ whatever their types turn out to be. */
function differ(a: Value, b: Value): boolean {
  spend(1);
  if (a === UNKNOWN || b === UNKNOWN) return false;
  if (isNull(a) || isNull(b)) return isNull(a) !== isNull(b);
  if (!isCollection(a) || !isCollection(b)) return isCollection(a) || isCollection(b) || asString(a) !== asString(b);
  const [left, right] = [new Map(Object.entries(asKnown(a) ?? {})), Object.entries(asKnown(b) ?? {})];
  spend(left.size + right.length);
  return (
    left.size !== right.length || right.some(([key, e]) => !left.has(key) || differ(left.get(key) as Value, e as Value))
  );
}

/** Terraform's `==`, which converts nothing: a list never equals a tuple. */
export function areEqual(a: Value, b: Value): boolean {
  if (a === UNKNOWN || b === UNKNOWN) throw UNKNOWABLE;
  if (typeof a === 'string') spendOnText(a.length);
  if (typeof a !== 'object' && typeof b !== 'object') return a === b;
  if (isNull(a) || isNull(b)) return isNull(a) && isNull(b);
  const [type, other] = [typeOf(a), typeOf(b)];
  if (type.hasUnsure || other.hasUnsure) {
    if (differ(a, b)) return false;
    throw UNKNOWABLE;
  }
  if (type !== other) return false;
  return type === NUMBER ? compareNumbers(asNumeric(a), asNumeric(b)) === 0 : fingerprint(a) === fingerprint(b);
}
