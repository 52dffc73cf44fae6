import { createScanner } from 'jsonc-parser';
import { InputError } from '../../util/errors.ts';
import type { Span as TextSpan } from '../../util/span.ts';

/** Where a JSON value is in its text. */
export interface Span extends TextSpan {
  /** For a member of an object, its name. */
  key?: string;
  /** Where the member's name starts. For an item of a list, `start`. */
  entryStart: number;
  /** Empty for scalars, and below the depth that was asked for. */
  children: Span[];
}

const MAX_NESTING = 200;
const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
/** Text without a list or an object, up to a string that has an escape. The bound keeps the pattern's stack small. */
const SCALARS = /[^"[\]{}]*(?:"[^"\\]*"[^"[\]{}]*){0,200}/y;

/** The end of the list or object at `start`. Attributes are most of a state, and this is far cheaper than tokens. */
function skipContainer(text: string, start: number, name: string): number {
  for (let offset = start, nesting = 0; ; offset = SCALARS.lastIndex) {
    const code = text.charCodeAt(offset);
    if (code === QUOTE) {
      while (text.charCodeAt(++offset) !== QUOTE) if (text.charCodeAt(offset) === BACKSLASH) offset++;
    } else if (code === OPEN_LIST || code === OPEN_OBJECT) {
      if (++nesting > MAX_NESTING)
        throw new InputError(`${name} nests deeper than the limit of ${MAX_NESTING} levels.`);
    } else if ((code === CLOSE_LIST || code === CLOSE_OBJECT) && --nesting === 0) {
      return offset + 1;
    }
    SCALARS.lastIndex = offset + 1;
    SCALARS.test(text);
  }
}

/** The spans of the first `depth` levels of `text`, which must be valid JSON. */
export function outline(text: string, depth: number, name: string): Span {
  const scanner = createScanner(text, true);

  function next(): string | undefined {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    return first === ',' || first === ':' ? next() : first;
  }

  function readValue(levels: number, key?: string, entryStart: number = scanner.getTokenOffset()): Span {
    const start = scanner.getTokenOffset();
    const opening = text[start];
    const children: Span[] = [];
    if (levels === 0) {
      if (opening === '[' || opening === '{') scanner.setPosition(skipContainer(text, start, name));
    } else if (opening === '[') {
      while (next() !== ']') children.push(readValue(levels - 1));
    } else if (opening === '{') {
      while (next() !== '}') {
        const [member, memberStart] = [scanner.getTokenValue(), scanner.getTokenOffset()];
        next();
        children.push(readValue(levels - 1, member, memberStart));
      }
    }
    return { start, end: scanner.getPosition(), key, entryStart, children };
  }

  next();
  return readValue(depth);
}

/** Of two members with one name the last counts, in Go as in JavaScript. */
export function memberOf(object: Span, key: string): Span | undefined {
  return object.children.findLast((child) => child.key === key);
}
