import { unicodeEscape } from '../util/unicode-escape.ts';

const ESCAPES: Record<string, string> = {
  '\\': '\\\\',
  '"': '\\"',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '${': '$${',
  '%{': '%%{',
};
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const ESCAPE = /\\(?:u([\dA-Fa-f]{4})|U(00(?:0[\dA-Fa-f]|10)[\dA-Fa-f]{4})|(.))|([$%])\4\{/g;

/** What the inside of a quoted string stands for. */
export function unescaped(raw: string): string {
  return raw.replace(ESCAPE, (_, ...[short, long, character, introducer]: (string | undefined)[]) => {
    if (introducer) return `${introducer}{`;
    return character ? (ESCAPED[character] ?? character) : String.fromCodePoint(parseInt(short ?? long ?? '', 16));
  });
}

export function escape(text: string): string {
  return text.replace(/[\\"\p{Cc}\u2028\u2029]|[$%]\{/gu, (found) => ESCAPES[found] ?? unicodeEscape(found));
}

/** A string literal in which nothing is interpolated. */
export function quote(text: string): string {
  return `"${escape(text)}"`;
}
