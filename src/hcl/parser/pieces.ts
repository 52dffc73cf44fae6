import type { Span } from '../syntax.ts';

/** Both parsers need hundreds of bytes for each byte of text, and WebAssembly never gives memory back. */
const PIECE_LENGTH = 32_000;

/**
 * Cuts a large file after a `}` in the first column, where a top-level block is likely to end. A cut inside anything
 * leaves that thing open, so the piece before it is a syntax error, and the caller then has to take the file whole.
 */
export function piecesOf(text: string): Span[] {
  const blockEnd = /\n\}[\r\n]*\n(?=[\w#])/g;
  const pieces: Span[] = [];
  let start = 0;
  for (blockEnd.lastIndex = PIECE_LENGTH; blockEnd.test(text); blockEnd.lastIndex += PIECE_LENGTH) {
    pieces.push({ start, end: blockEnd.lastIndex });
    start = blockEnd.lastIndex;
  }
  return [...pieces, { start, end: text.length }];
}
