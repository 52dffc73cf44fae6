import { unicodeEscape } from './unicode-escape.ts';

const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(00(?:0[\da-f]|10)[\da-f]{4})|(.))/gs;
const NAMED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const PLAIN = /^[\w ./:,=+@-]*$/;
const WIDE = /[\ud800-\uffff]/;

/** The length of the quoted string that `text` starts with, or 0. A pattern would overflow the stack on a long one. */
export function quotedLength(text: string): number {
  if (text[0] !== '"') return 0;
  for (let index = 1; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '"') return index + 1;
  }
  return 0;
}

/** Undoes Go's `%q`, which is neither JSON nor HCL: it knows `\a` and `\x00`, and leaves `${` alone. */
export function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(ESCAPE, (_, ...groups: (string | undefined)[]) => {
    const [byte, short, long, character] = groups;
    if (character !== undefined) return NAMED[character] ?? character;
    return String.fromCodePoint(parseInt(byte ?? short ?? long ?? '', 16));
  });
}

/** As Go's `%q`. */
export function goQuoted(text: string): string {
  const escaped = text.replace(/["\\]|[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => {
    if ('"\\'.includes(character)) return `\\${character}`;
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    const name = Object.keys(NAMED).find((key) => NAMED[key] === character);
    return `\\${name ?? letter + code.toString(16).padStart(width, '0')}`;
  });
  return `"${escaped}"`;
}

/** A string as Go writes it in JSON, with the characters that HTML cares about escaped. */
export function goJsonString(text: string): string {
  return PLAIN.test(text) ? `"${text}"` : JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** Go compares UTF-8 bytes, which puts an emoji after all other characters. */
export function compareStrings(a: string, b: string): number {
  if (WIDE.test(a) && WIDE.test(b)) return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return a < b ? -1 : Number(a > b);
}
