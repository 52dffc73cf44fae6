import { posix } from 'node:path';
import { asInteger, asList, asString } from '../convert.ts';
import type { FunctionTable } from './table.ts';

/** Terraform counts what a reader sees as one character. The segmenter is slow to start, so ASCII goes without. */
export function charactersOf(text: string): string[] {
  if (/^[\n -~]*$/.test(text)) return text.split('');
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

function trim(text: string, cut: string, fromStart: boolean): string {
  const characters = [...text];
  const isKept = (character: string): boolean => !cut.includes(character);
  const start = fromStart ? characters.findIndex(isKept) : 0;
  return characters.slice(start, characters.findLastIndex(isKept) + 1).join('');
}

const onStrings =
  (apply: (first: string, second: string) => string | boolean): FunctionTable[string] =>
  (first, second) =>
    apply(asString(first), apply.length > 1 ? asString(second) : '');

export const STRING_FUNCTIONS: FunctionTable = {
  basename: onStrings((path) => posix.basename(path)),
  chomp: onStrings((text) => trim(text, '\r\n', false)),
  dirname: onStrings((path) => posix.dirname(path)),
  endswith: onStrings((text, suffix) => text.endsWith(suffix)),
  indent: (width, text) => asString(text).replaceAll('\n', `\n${' '.repeat(asInteger(width))}`),
  join: (separator, ...lists) => lists.flatMap(asList).map(asString).join(asString(separator)),
  lower: onStrings((text) => text.toLowerCase()),
  split(separator, text) {
    return asString(separator) === '' ? [...asString(text)] : asString(text).split(asString(separator));
  },
  startswith: onStrings((text, prefix) => text.startsWith(prefix)),
  strcontains: onStrings((text, part) => text.includes(part)),
  strrev: onStrings((text) => charactersOf(text).reverse().join('')),
  substr(text, offset, length) {
    const rest = charactersOf(asString(text)).slice(asInteger(offset));
    return (asInteger(length) < 0 ? rest : rest.slice(0, asInteger(length))).join('');
  },
  title: onStrings((text) => text.replace(/(?<![\p{L}\p{N}_])\p{Ll}/gu, (letter) => letter.toUpperCase())),
  trim: onStrings((text, cut) => trim(text, cut, true)),
  trimprefix: onStrings((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimspace: onStrings((text) => text.trim()),
  trimsuffix: onStrings((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  upper: onStrings((text) => text.toUpperCase()),
};
