import {
  argument,
  listText,
  type Piece,
  piecesOf,
  sourceOf,
  splitPieces,
  templateText,
} from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { type Conversion, inChosenResult, orNull, type Source } from './convert.ts';

/** The list that a string was joined from, or whose elements its fixed text sets apart. */
function writtenLists({ argument: text }: Source, separator: RegExp): string[] {
  const expression = parseExpression(text);
  if (expression.kind === 'call' && expression.name === 'join' && expression.arguments.length === 2)
    return expression.arguments.slice(1).map((list) => sourceOf(text, list));
  if (expression.kind !== 'template' && piecesOf(text).every((piece) => typeof piece !== 'string')) return [];
  const elements = splitPieces(trimEnds(piecesOf(text)), separator).filter(({ length }) => length > 0);
  return [listText(elements.map(templateText))];
}

function trimEnds(pieces: Piece[]): Piece[] {
  return pieces.map((piece, at) => {
    const start = typeof piece === 'string' && at === 0 ? piece.trimStart() : piece;
    return typeof start === 'string' && at === pieces.length - 1 ? start.trimEnd() : start;
  });
}

/** A heredoc around an input or two, as a quoted string: its indent and its last line end say nothing. */
function withoutHeredoc({ argument: text, isUnused }: Source): string {
  const expression = parseExpression(text);
  if (expression.kind !== 'template' || !expression.heredoc) return text;
  const flush = (piece: Piece): Piece =>
    isUnused && typeof piece === 'string' ? piece.replace(/\s*\n\s*/g, '\n') : piece;
  return templateText(trimEnds(piecesOf(text)).map(flush));
}

/** A string to the list of its parts. The last of `spellings` must be right for any string. */
export function stringToList(separator: RegExp, spellings: (text: string) => string[]): Conversion {
  return inChosenResult({
    value: (old) => (typeof old === 'string' ? old.trim().split(separator).filter(Boolean) : old),
    expressions(old) {
      const written = writtenLists(old, separator);
      const isConstant = piecesOf(old.argument).every((piece) => typeof piece === 'string');
      if (isConstant && written.length > 0) return written;
      return [...written, ...orNull(old, spellings(argument(withoutHeredoc(old))))];
    },
  });
}

export const WORDS_TO_LIST = stringToList(/[\s,;]+/, (text) => [`split(" ", ${text})`, `regexall("[^;, ]+", ${text})`]);
