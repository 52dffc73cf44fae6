const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(00(?:0[\da-f]|10)[\da-f]{4})|(.))/gs;
const NAMED: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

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
