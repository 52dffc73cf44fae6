import { exactDigits, parseExactJson } from '../../util/exact-json.ts';
import { isJsonObject, type Json, jsonIn } from '../../util/json.ts';

/** The ways in which a user may declare two values equal. */
export const EQUALITIES = ['case', 'order', 'whitespace', 'json', 'default'] as const;
export type Equality = (typeof EQUALITIES)[number];

export interface Sameness {
  equal: readonly Equality[];
  /** What a missing value stands for. */
  default?: Json;
}

/** Only the first that a text has counts, so that `allow a, deny b` keeps its two items whole. */
const SEPARATORS = ['\n', ',', ';', ' '];

/** One text for all the values that are equal. Only the outermost list or text is taken to have no order. */
function spelling(value: Json | undefined, equal: readonly Equality[], isOutermost: boolean): string {
  const sorts = isOutermost && equal.includes('order');
  const inner = (item: Json | undefined): string => spelling(item, equal, false);
  if (Array.isArray(value)) return `[${(sorts ? value.map(inner).sort() : value.map(inner)).join()}]`;
  if (isJsonObject(value)) {
    const members = Object.keys(value).map((key) => `${JSON.stringify(key)}:${inner(value[key])}`);
    return `{${members.sort().join()}}`;
  }
  if (typeof value !== 'string' || exactDigits(value)) return JSON.stringify(value ?? null);

  const document = equal.includes('json') ? jsonIn(value, parseExactJson) : undefined;
  // A string inside a document is no document.
  const others = equal.filter((kind) => kind !== 'json');
  if (document !== undefined) return `json ${spelling(document, others, isOutermost)}`;
  const separator = sorts ? SEPARATORS.find((each) => value.trim().includes(each)) : undefined;
  if (separator) {
    const items = value.trim().split(separator);
    return `${JSON.stringify(separator)}${spelling(
      items.map((item) => item.trim()),
      others,
      true,
    )}`;
  }
  const text = equal.includes('whitespace') ? value.trim().replace(/\s+/g, ' ') : value;
  return JSON.stringify(equal.includes('case') ? text.toLowerCase() : text);
}

export function areEqual(before: Json | undefined, after: Json | undefined, sameness: Sameness): boolean {
  const spell = (value: Json | undefined): string => spelling(value ?? sameness.default, sameness.equal, true);
  return spell(before) === spell(after);
}
