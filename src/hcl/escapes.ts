const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const ESCAPE = /\\(?:u([\dA-Fa-f]{4})|U(00(?:0[\dA-Fa-f]|10)[\dA-Fa-f]{4})|(.))|([$%])\4\{/g;

/** What the inside of a quoted string stands for. */
export function unescaped(raw: string): string {
  return raw.replace(ESCAPE, (_, ...[short, long, character, introducer]: (string | undefined)[]) => {
    if (introducer) return `${introducer}{`;
    return character ? (ESCAPED[character] ?? character) : String.fromCodePoint(parseInt(short ?? long ?? '', 16));
  });
}
