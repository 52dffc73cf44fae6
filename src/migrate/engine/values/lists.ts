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
function withoutHeredoc(text: string): string {
  const expression = parseExpression(text);
  return expression.kind === 'template' && expression.heredoc ? templateText(trimEnds(piecesOf(text))) : text;
}

/** A string to the list of its parts. The last of `spellings` must be right for any string. */
export function stringToList(separator: RegExp, spellings: (text: string) => string[]): Conversion {
  return inChosenResult({
    value: (old) => (typeof old === 'string' ? old.trim().split(separator).filter(Boolean) : old),
    expressions(old) {
      const written = writtenLists(old, separator);
      const isConstant = piecesOf(old.argument).every((piece) => typeof piece === 'string');
      if (isConstant && written.length > 0) return written;
      return [...written, ...orNull(old, spellings(argument(withoutHeredoc(old.argument))))];
    },
  });
}

export const WORDS_TO_LIST = stringToList(/[\s,;]+/, (text) => [`split(" ", ${text})`, `regexall("[^;, ]+", ${text})`]);
