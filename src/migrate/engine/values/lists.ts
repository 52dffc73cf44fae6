import { listText, type Piece, piecesOf, sourceOf, splitPieces, templateText } from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import type { Conversion, Source } from './convert.ts';

/** The list that a string was joined from, or whose elements its fixed text sets apart. */
function writtenLists({ argument: text }: Source, separator: RegExp): string[] {
  const expression = parseExpression(text);
  if (expression.kind === 'call' && expression.name === 'join' && expression.arguments.length === 2)
    return expression.arguments.slice(1).map((list) => sourceOf(text, list));
  if (expression.kind !== 'template') return [];
  const elements = splitPieces(trimEnds(piecesOf(text)), separator).filter(({ length }) => length > 0);
  return [listText(elements.map(templateText))];
}

/** A member of an object is often optional, and then null for the next guest that is added. */
function isMember({ argument: text }: Source): boolean {
  const expression = parseExpression(text);
  return expression.kind === 'traversal' && expression.steps.length > 1;
}

function trimEnds(pieces: Piece[]): Piece[] {
  return pieces.map((piece, at) => {
    const start = typeof piece === 'string' && at === 0 ? piece.trimStart() : piece;
    return typeof start === 'string' && at === pieces.length - 1 ? start.trimEnd() : start;
  });
}

/** A string to the list of its parts. The last of `spellings` must be right for any string. */
export function stringToList(separator: RegExp, spellings: (text: string) => string[]): Conversion {
  return {
    value: (old) => (typeof old === 'string' ? old.trim().split(separator).filter(Boolean) : old),
    expressions(old) {
      const written = writtenLists(old, separator);
      const isConstant = piecesOf(old.argument).every((piece) => typeof piece === 'string');
      const general = spellings(old.argument);
      const orNull = general.map((text) => `try(${text}, null)`);
      return isConstant ? written : [...written, ...(isMember(old) ? [] : general), ...orNull];
    },
  };
}

export const WORDS_TO_LIST = stringToList(/[\s,;]+/, (text) => [`split(" ", ${text})`, `regexall("[^;, ]+", ${text})`]);
