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
const LONGEST_EXACT_NUMBER = 15;

/** An enum, since the bundler inlines its values into the loops below. */
const enum Byte {
  LastSpace = 0x20,
  Quote = 0x22,
  Backslash = 0x5c,
  Comma = 0x2c,
  Colon = 0x3a,
  OpenObject = 0x7b,
  CloseObject = 0x7d,
  OpenArray = 0x5b,
  CloseArray = 0x5d,
  Minus = 0x2d,
  Plus = 0x2b,
  Point = 0x2e,
  Zero = 0x30,
  LetterF = 0x66,
  LetterN = 0x6e,
  LetterT = 0x74,
  LetterU = 0x75,
}

/** Four letters read as one little-endian number. */
const enum Word {
  Null = 0x6c6c756e,
  True = 0x65757274,
  Alse = 0x65736c61,
}

function tableOf(characters: string): Uint8Array {
  const table = new Uint8Array(256);
  for (const character of characters) table[character.charCodeAt(0)] = 1;
  return table;
}

const SPACE = tableOf(' \n\r\t');
const DIGIT = tableOf('0123456789');
const HEX = tableOf('0123456789abcdefABCDEF');
const EXPONENT = tableOf('eE');
const ESCAPED = tableOf('"\\/bfnrt');
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

/** Sets the top bit of the first byte of four that is a quote, a backslash or a control character. */
function stopsIn(word: number): number {
  const below = (word - 0x20202020) | ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
  return below & ~word & 0x80808080;
}

/** Each function below takes an offset and gives the one after what it skipped, or `INVALID`. */
function skipAll(table: Uint8Array, bytes: Uint8Array, start: number): number {
  let at = start;
  while (table[bytes[at] ?? 0] === 1) at++;
  return at;
}

/** Terraform writes no space at all, so that case costs one comparison. */
function skipSpace(bytes: Uint8Array, at: number): number {
  const byte: Byte = bytes[at] ?? Byte.LastSpace;
  return byte > Byte.LastSpace ? at : skipAll(SPACE, bytes, at);
}

function skipDigits(bytes: Uint8Array, at: number): number {
  const end = skipAll(DIGIT, bytes, at);
  return end > at ? end : INVALID;
}

/** Skips from the end of a member's name to the start of its value. */
function skipColon(bytes: Uint8Array, start: number): number {
  const at = skipSpace(bytes, start);
  return bytes[at] === Byte.Colon ? skipSpace(bytes, at + 1) : INVALID;
}

class Scanner {
  private mayRound = false;
  private readonly view: DataView;

  constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Like `skipCollection`, and adds each member or element to `parts`. Kept apart, since it is not hot. */
  listCollection(start: number, closer: Byte, parts: Member[]): number {
    const { bytes } = this;
    const isTop = closer === Byte.CloseObject;
    let at = skipSpace(bytes, start + 1);
    if (bytes[at] === closer) return at + 1;
    for (;;) {
      const nameEnd = isTop ? this.skipString(at) : at;
      const name = bytes.subarray(at, nameEnd);
      if (isTop) at = skipColon(bytes, nameEnd);
      const elements: Member[] | undefined = isTop && bytes[at] === Byte.OpenArray ? [] : undefined;
      this.mayRound = false;
      const end = elements ? this.listCollection(at, Byte.CloseArray, elements) : this.skipValue(at, isTop ? 1 : 2);
      const mayRound = elements?.some((element) => element.mayRound) ?? this.mayRound;
      parts.push({ name, value: bytes.subarray(at, end), mayRound, elements });
      at = skipSpace(bytes, end);
      if (bytes[at] !== Byte.Comma) return bytes[at] === closer ? at + 1 : INVALID;
      at = skipSpace(bytes, at + 1);
    }
  }

  private skipCollection(start: number, closer: Byte, depth: number): number {
    if (depth > MAX_JSON_DEPTH) throw nestedTooDeeply();
    const { bytes } = this;
    let at = skipSpace(bytes, start + 1);
    if (bytes[at] === closer) return at + 1;
    for (;;) {
      if (closer === Byte.CloseObject) at = skipColon(bytes, this.skipString(at));
      at = skipSpace(bytes, this.skipValue(at, depth));
      if (bytes[at] !== Byte.Comma) return bytes[at] === closer ? at + 1 : INVALID;
      at = skipSpace(bytes, at + 1);
    }
  }

  private skipValue(at: number, depth: number): number {
    const { bytes } = this;
    const first = bytes[at];
    if (first === Byte.Quote) return this.skipString(at);
    if (first === Byte.OpenObject) return this.skipCollection(at, Byte.CloseObject, depth + 1);
    if (first === Byte.OpenArray) return this.skipCollection(at, Byte.CloseArray, depth + 1);
    if (first === Byte.LetterF) return this.skipWord(Word.Alse, at + 1);
    if (first === Byte.LetterN) return this.skipWord(Word.Null, at);
    return first === Byte.LetterT ? this.skipWord(Word.True, at) : this.skipNumber(at);
  }

  /** The four bytes at an offset. Past the end they are zeros, which end a string and match no word. */
  private wordAt(at: number): number {
    const { bytes } = this;
    if (at + 4 <= bytes.length) return this.view.getInt32(at, true);
    return (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16);
  }

  private skipWord(word: number, at: number): number {
    return this.wordAt(at) === word ? at + 4 : INVALID;
  }

  /** Most of a plan is strings, so they are searched four bytes at a time. */
  private skipString(start: number): number {
    const { bytes } = this;
    if (bytes[start] !== Byte.Quote) return INVALID;
    for (let at = start + 1; ; at += 2) {
      let stops;
      while ((stops = stopsIn(this.wordAt(at))) === 0) at += 4;
      at += (31 - Math.clz32(stops & -stops)) >> 3;
      if (bytes[at] !== Byte.Backslash) return bytes[at] === Byte.Quote ? at + 1 : INVALID;
      const isUnicode = bytes[at + 1] === Byte.LetterU;
      if (isUnicode ? skipAll(HEX, bytes, at + 2) < at + 6 : ESCAPED[bytes[at + 1] ?? 0] === 0) return INVALID;
    }
  }

  private skipNumber(start: number): number {
    const { bytes } = this;
    let at = bytes[start] === Byte.Minus ? start + 1 : start;
    at = bytes[at] === Byte.Zero ? at + 1 : skipDigits(bytes, at);
    if (bytes[at] === Byte.Point) at = skipDigits(bytes, at + 1);
    if (EXPONENT[bytes[at] ?? 0] === 1) {
      at = skipDigits(bytes, bytes[at + 1] === Byte.Plus || bytes[at + 1] === Byte.Minus ? at + 2 : at + 1);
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
  const start = skipSpace(bytes, BYTE_ORDER_MARK.every((byte, at) => bytes[at] === byte) ? BYTE_ORDER_MARK.length : 0);
  if (bytes[start] !== Byte.OpenObject) return undefined;
  const members: Member[] = [];
  const end = new Scanner(bytes).listCollection(start, Byte.CloseObject, members);
  return skipSpace(bytes, end) === bytes.length ? members : undefined;
}
