import { isJsonObject, type Json } from '../../util/json.ts';
import { splice, type Splice } from '../../util/span.ts';
import { escape, quote } from '../escapes.ts';
import { parseExpression } from '../parse.ts';
import type { Expression } from '../syntax.ts';
import { endsInHeredoc, indentRest, spansLines } from './indentation.ts';

export { quote };

const KEYWORDS = new Set(['for', 'if', 'in', 'null', 'true', 'false']);
const MAX_INLINE_LENGTH = 80;

export function objectKey(key: string): string {
  return /^[A-Za-z_][\w-]*$/.test(key) && !KEYWORDS.has(key) ? key : quote(key);
}

/** An object of expressions: on one line if it is short, else aligned as `terraform fmt` would. */
export function objectText(entries: [key: string, expression: string][], keyText = objectKey): string {
  if (entries.length === 0) return '{}';
  const keyed = entries.map(([key, text]) => [keyText(key), text] as const);
  const inline = `{ ${keyed.map(([key, text]) => `${key} = ${text}`).join(', ')} }`;
  if (inline.length <= MAX_INLINE_LENGTH && !inline.includes('\n')) return inline;
  const width = keyed.some(([, text]) => spansLines(text)) ? 0 : Math.max(...keyed.map(([key]) => key.length));
  return `{\n${keyed.map(([key, text]) => `  ${key.padEnd(width)} = ${indentRest(text, '  ')}\n`).join('')}}`;
}

export function listText(elements: string[]): string {
  const inline = `[${elements.join(', ')}]`;
  if (inline.length <= MAX_INLINE_LENGTH && !inline.includes('\n')) return inline;
  return `[\n${elements.map((text) => `  ${indentRest(argument(text), '  ')},\n`).join('')}]`;
}

export function literalText(value: Json | undefined): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return listText(value.map(literalText));
  if (isJsonObject(value)) return objectText(Object.entries(value).map(([key, item]) => [key, literalText(item)]));
  return String(value ?? null);
}

/** An expression, ready for a comma or a bracket to follow it. */
export function argument(text: string): string {
  return endsInHeredoc(text) ? `${text}\n` : text;
}

/** An expression, ready to stand beside an operator or before an index. */
export function operand(text: string): string {
  const { kind } = parseExpression(text);
  const binds = kind !== 'conditional' && kind !== 'binary' && kind !== 'unary' && !endsInHeredoc(text);
  return binds ? text : `(${argument(text)})`;
}

/** The source of one part of the expression that `text` holds. */
export function sourceOf(text: string, part: Pick<Expression, 'start' | 'end'>): string {
  return text.slice(part.start, part.end);
}

/** Edits each result of a conditional where it stands, or the whole of any other expression. */
export function mapResults(text: string, edit: (result: string) => string): string {
  const expression = parseExpression(text);
  if (expression.kind !== 'conditional') return edit(text);
  const edited = (part: Expression): Splice => ({ ...part, text: mapResults(sourceOf(text, part), edit) });
  return splice(text, [expression.whenFalse, expression.whenTrue].map(edited));
}

/** A piece of a string: fixed text, or the source of an expression. */
export type Piece = string | { expression: string };

const FORMAT_VERB = /(%%|%[-+ 0#]*\d*(?:\.\d+)?[a-z])/;

/** What `format` or `join` puts together, if the call spells that out. */
function calledPieces(text: string, call: Extract<Expression, { kind: 'call' }>): Piece[] | undefined {
  const [first, ...rest] = call.arguments;
  if (!first || call.expandsLast) return undefined;
  const [pattern, list] = [piecesOf(sourceOf(text, first)), rest[0]];
  if (call.name === 'join' && list?.kind === 'tuple')
    return list.elements.flatMap((element, at) => [...(at > 0 ? pattern : []), ...piecesOf(sourceOf(text, element))]);
  if (call.name !== 'format' || (first.kind !== 'literal' && first.kind !== 'template')) return undefined;
  const values = rest.map((value) => sourceOf(text, value));
  const parts = pattern.flatMap((piece): Piece[] => (typeof piece === 'string' ? piece.split(FORMAT_VERB) : [piece]));
  const isVerb = (part: Piece): boolean => typeof part === 'string' && part !== '%%' && part.includes('%');
  const verbs = parts.filter((part) => typeof part === 'string').filter(isVerb);
  if (verbs.length !== values.length || !verbs.every((verb) => FORMAT_VERB.test(verb))) return undefined;
  return parts.flatMap((part) => {
    if (typeof part !== 'string' || !isVerb(part)) return part === '%%' ? '%' : [part];
    const value = values.shift() ?? '';
    return /^%[sdv]$/.test(part) ? piecesOf(value) : { expression: `format(${quote(part)}, ${argument(value)})` };
  });
}

/** Neighbouring fixed texts as one. */
function joined(pieces: Piece[]): Piece[] {
  return pieces.reduce<Piece[]>((all, piece) => {
    const last = all.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') return all.with(-1, last + piece);
    return piece === '' ? all : [...all, piece];
  }, []);
}

/** The pieces of a string expression. Anything but a plain template, or a call that stands for one, is one piece. */
export function piecesOf(text: string): Piece[] {
  const expression = parseExpression(text);
  if (expression.kind === 'literal' && expression.value !== null) return [String(expression.value)];
  if (expression.kind === 'call') return joined(calledPieces(text, expression) ?? [{ expression: text }]);
  if (expression.kind !== 'template') return [{ expression: text }];
  const pieces = expression.parts.flatMap((part) => {
    if (part.kind === 'text') return part.value;
    if (part.kind !== 'interpolation') return undefined;
    const inner = sourceOf(text, part.expression);
    return part.expression.kind === 'call' ? { expression: inner } : piecesOf(inner);
  });
  return pieces.every((piece) => piece !== undefined) ? joined(pieces) : [{ expression: text }];
}

/** Joins pieces to one expression. A lone expression stays bare. */
export function templateText(pieces: Piece[]): string {
  const kept = pieces.filter((piece) => piece !== '');
  const [only] = kept;
  if (kept.length === 1 && typeof only === 'object') return only.expression;
  let [body, fixed] = ['', ''];
  for (const piece of kept) {
    if (typeof piece === 'string') fixed += piece;
    else {
      // A `$` just before an interpolation would escape it.
      body += `${escape(fixed).replace(/(?<!\$)\$+$/, (dollars) => `\${"${dollars}"}`)}\${${argument(piece.expression)}}`;
      fixed = '';
    }
  }
  return `"${body}${escape(fixed)}"`;
}

/** Splits pieces wherever their fixed text holds `separator`. */
export function splitPieces(pieces: Piece[], separator: string | RegExp): Piece[][] {
  const groups: Piece[][] = [[]];
  for (const piece of pieces) {
    const [first = '', ...others] = typeof piece === 'string' ? piece.split(separator) : [piece];
    groups.at(-1)?.push(first);
    groups.push(...others.map((other) => [other]));
  }
  return groups.map((group) => group.filter((piece) => piece !== ''));
}

/** The options of a string such as `"ip=${a}/24,gw=${b}"`, in order, if all their names are fixed text. */
export function optionPiecesOf(text: string): Map<string, Piece[]> | undefined {
  const options = new Map<string, Piece[]>();
  for (const [first, ...rest] of splitPieces(piecesOf(text), /\s*,\s*/)) {
    if (first === undefined) continue;
    const [, name, value] = (typeof first === 'string' && /^\s*([\w-]+)=([^]*)$/.exec(first)) || [];
    if (name === undefined || value === undefined) return undefined;
    options.set(name, [value, ...rest]);
  }
  return options;
}
