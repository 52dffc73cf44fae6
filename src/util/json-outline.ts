import { InputError } from './errors.ts';

/** Real plans nest about 20 deep. The limit keeps every recursive walk far from the end of the stack. */
export const MAX_JSON_DEPTH = 200;

/** A member of the top-level object, or an element of one. A name is still in JSON's spelling. */
export interface Member {
  name: Uint8Array;
  value: Uint8Array;
  /** Whether the value holds a number that a double may not hold exactly. */
  mayRound: boolean;
  /** Set for a member that is an array. */
  elements?: Member[];
}

const INVALID = -1;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COMMA = 0x2c;
const COLON = 0x3a;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const MINUS = 0x2d;
const PLUS = 0x2b;
const POINT = 0x2e;
const ZERO = 0x30;
const LETTER_U = 0x75;
const LONGEST_EXACT_NUMBER = 15;

const bytesOf = (text: string): Uint8Array => Uint8Array.from(text, (character) => character.charCodeAt(0));

function tableOf(characters: string): Uint8Array {
  const table = new Uint8Array(256);
  for (const byte of bytesOf(characters)) table[byte] = 1;
  return table;
}

const SPACE = tableOf(' \n\r\t');
const DIGIT = tableOf('0123456789');
const HEX = tableOf('0123456789abcdefABCDEF');
const EXPONENT = tableOf('eE');
const ESCAPED = tableOf('"\\/bfnrt');
const PLAIN = new Uint8Array(256).fill(1, 0x20);
PLAIN[QUOTE] = PLAIN[BACKSLASH] = 0;

const [NULL, TRUE, FALSE, BYTE_ORDER_MARK] = [
  bytesOf('null'),
  bytesOf('true'),
  bytesOf('false'),
  bytesOf('\xEF\xBB\xBF'),
];

/** Each function below takes an offset and gives the one after what it skipped, or `INVALID`. */
function skipAll(table: Uint8Array, bytes: Uint8Array, start: number): number {
  let at = start;
  while (table[bytes[at] ?? 0] === 1) at++;
  return at;
}

function skipWord(word: Uint8Array, bytes: Uint8Array, at: number): number {
  for (let index = 0; index < word.length; index++) if (bytes[at + index] !== word[index]) return INVALID;
  return at + word.length;
}

function skipString(bytes: Uint8Array, start: number): number {
  if (bytes[start] !== QUOTE) return INVALID;
  for (let at = start + 1; ; at += 2) {
    at = skipAll(PLAIN, bytes, at);
    if (bytes[at] !== BACKSLASH) return bytes[at] === QUOTE ? at + 1 : INVALID;
    const escape = bytes[at + 1] ?? 0;
    if (escape === LETTER_U ? skipAll(HEX, bytes, at + 2) < at + 6 : ESCAPED[escape] === 0) return INVALID;
  }
}

function skipDigits(bytes: Uint8Array, at: number): number {
  const end = skipAll(DIGIT, bytes, at);
  return end > at ? end : INVALID;
}

class Scanner {
  mayRound = false;

  constructor(private readonly bytes: Uint8Array) {}

  skipValue(at: number, depth: number): number {
    const { bytes } = this;
    const first = bytes[at];
    if (first === QUOTE) return skipString(bytes, at);
    if (first === OPEN_OBJECT) return this.skipCollection(at, CLOSE_OBJECT, depth + 1);
    if (first === OPEN_ARRAY) return this.skipCollection(at, CLOSE_ARRAY, depth + 1);
    if (first === FALSE[0]) return skipWord(FALSE, bytes, at);
    if (first === NULL[0]) return skipWord(NULL, bytes, at);
    return first === TRUE[0] ? skipWord(TRUE, bytes, at) : this.skipNumber(at);
  }

  /** With `members`, it records each member or element there. */
  skipCollection(start: number, closer: number, depth: number, members?: Member[]): number {
    if (depth > MAX_JSON_DEPTH) throw nestedTooDeeply();
    const { bytes } = this;
    let at = skipAll(SPACE, bytes, start + 1);
    if (bytes[at] === closer) return at + 1;
    for (;;) {
      const nameStart = at;
      let nameEnd = at;
      if (closer === CLOSE_OBJECT) {
        nameEnd = skipString(bytes, at);
        at = skipAll(SPACE, bytes, nameEnd);
        if (bytes[at] !== COLON) return INVALID;
        at = skipAll(SPACE, bytes, at + 1);
      }
      const elements: Member[] | undefined = depth === 1 && bytes[at] === OPEN_ARRAY ? [] : undefined;
      const end = elements ? this.skipCollection(at, CLOSE_ARRAY, depth + 1, elements) : this.skipValue(at, depth);
      if (members) {
        members.push({
          name: bytes.subarray(nameStart, nameEnd),
          value: bytes.subarray(at, end),
          mayRound: this.mayRound || (elements?.some(({ mayRound }) => mayRound) ?? false),
          elements,
        });
        this.mayRound = false;
      }
      at = skipAll(SPACE, bytes, end);
      if (bytes[at] !== COMMA) return bytes[at] === closer ? at + 1 : INVALID;
      at = skipAll(SPACE, bytes, at + 1);
    }
  }

  private skipNumber(start: number): number {
    const { bytes } = this;
    let at = bytes[start] === MINUS ? start + 1 : start;
    at = bytes[at] === ZERO ? at + 1 : skipDigits(bytes, at);
    if (bytes[at] === POINT) at = skipDigits(bytes, at + 1);
    if (EXPONENT[bytes[at] ?? 0] === 1) {
      at = skipDigits(bytes, bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
      this.mayRound = true;
    }
    if (at - start > LONGEST_EXACT_NUMBER) this.mayRound = true;
    return at;
  }
}

export function nestedTooDeeply(): InputError {
  return new InputError(`The JSON is nested deeper than the limit of ${MAX_JSON_DEPTH} levels.`);
}

/**
 * Checks all of a UTF-8 document as strictly as `JSON.parse` does, but builds none of its values.
 * It gives nothing unless the document is one whole object.
 */
export function outlineJson(bytes: Uint8Array): Member[] | undefined {
  const start = skipAll(SPACE, bytes, Math.max(0, skipWord(BYTE_ORDER_MARK, bytes, 0)));
  if (bytes[start] !== OPEN_OBJECT) return undefined;
  const members: Member[] = [];
  const end = new Scanner(bytes).skipCollection(start, CLOSE_OBJECT, 1, members);
  return skipAll(SPACE, bytes, end) === bytes.length ? members : undefined;
}
