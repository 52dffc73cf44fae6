import { posix } from 'node:path';
import { asInteger, asString, composed } from '../convert.ts';
import { INVALID, UNKNOWABLE } from '../failure.ts';
import { elementsAs } from '../type-conversion.ts';
import { collectionType, STRING } from '../types.ts';
import { typed, type Value } from '../value.ts';
import { spend, spendOnText } from '../work.ts';
import { type FunctionTable, type TerraformFunction, variadic } from './table.ts';

export const stringList = (texts: Value[]): Value[] => typed(texts, collectionType('list', STRING));
export const stringsIn = (list: Value): string[] => elementsAs('list', STRING, list).map(asString);

/** Terraform counts what a reader sees as one character. The segmenter is slow to start, so ASCII goes without. */
export function charactersOf(text: string): string[] {
  spend(text.length / 2);
  if (/^[\t\n -~]*$/.test(text)) return text.split('');
  // Unicode 15.1 changed where the characters of Indic scripts end.
  if (/[\u0900-\u0d7f]/.test(text)) throw UNKNOWABLE;
  spend(100 + text.length * (10 + text.length / 100));
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

function trim(text: string, isCut: (character: string) => boolean, fromStart: boolean): string {
  spend(text.length / 2);
  const characters = [...text];
  const isKept = (character: string): boolean => !isCut(character);
  const start = fromStart ? characters.findIndex(isKept) : 0;
  return characters.slice(start, characters.findLastIndex(isKept) + 1).join('');
}

/** Go maps each letter to one letter, whatever stands around it. */
function recase(text: string, change: (letters: string) => string): string {
  spend(text.length / 2);
  return text.replace(/[ -~]+|./gsu, (letters) => {
    const changed = change(letters);
    if (changed.length === letters.length) return changed;
    if (letters === 'ß' || letters === 'İ') return letters === 'ß' ? 'ß' : 'i';
    throw UNKNOWABLE;
  });
}

const upper = (text: string): string => recase(text, (letters) => letters.toUpperCase());

function title(text: string): string {
  // Digraphs and Georgian have a title case of their own.
  if (/[\u01c4-\u01cc\u01f1-\u01f3\u10d0-\u10ff]/.test(text)) throw UNKNOWABLE;
  return text.replace(/(?<=^|[^\w\P{ASCII}]|\p{White_Space})./gsu, upper);
}

function substr(text: Value, from: Value, count: Value): Value {
  const [offset, length] = [asInteger(from), asInteger(count)];
  const rest = charactersOf(asString(text)).slice(offset);
  // Counted from the end, a length of 0 is no limit.
  return (length < 0 || (length === 0 && offset < 0) ? rest : rest.slice(0, length)).join('');
}

function join(separator: string, pieces: string[]): string {
  spendOnText(pieces.reduce((length, piece) => length + piece.length + separator.length + 8, 0));
  return pieces.join(separator);
}

const ofOne =
  (apply: (text: string) => Value): TerraformFunction =>
  (text) =>
    apply(asString(text));

const ofTwo =
  (apply: (first: string, second: string) => Value): TerraformFunction =>
  (first, second) =>
    apply(asString(first), asString(second));

export const STRING_FUNCTIONS: FunctionTable = {
  basename: ofOne((path) => posix.basename(path) || (path ? '/' : '.')),
  chomp: ofOne((text) => trim(text, (character) => '\r\n'.includes(character), false)),
  dirname: ofOne((path) => posix.normalize(path.slice(0, path.lastIndexOf('/') + 1)).replace(/(?<!^)\/$/, '')),
  endswith: ofTwo((text, suffix) => text.endsWith(suffix)),
  indent(width, text) {
    if (asInteger(width) < 0) throw INVALID;
    spendOnText(asInteger(width));
    return join(`\n${' '.repeat(asInteger(width))}`, asString(text).split('\n'));
  },
  join: variadic(2, (separator, ...lists) => join(asString(separator), lists.flatMap(stringsIn))),
  lower: ofOne((text) => recase(text, (letters) => letters.toLowerCase())),
  split: ofTwo((separator, text) => {
    spend(text.length / 2);
    return stringList((separator === '' ? [...text] : text.split(separator)).map(composed));
  }),
  startswith: ofTwo((text, prefix) => text.startsWith(prefix)),
  strcontains: ofTwo((text, part) => text.includes(part)),
  strrev: ofOne((text) => charactersOf(text).reverse().join('')),
  substr,
  title: ofOne(title),
  trim: ofTwo((text, cut) => {
    const characters = new Set(cut);
    return trim(text, (character) => characters.has(character), true);
  }),
  trimprefix: ofTwo((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimspace: ofOne((text) => trim(text, (character) => /\p{White_Space}/u.test(character), true)),
  trimsuffix: ofTwo((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  upper: ofOne(upper),
};
