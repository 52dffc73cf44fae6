import { unlessRefused } from '../../util/errors.ts';
import { type Splice, splice, textOf } from '../../util/span.ts';
import { argument, quote } from '../edit/source-text.ts';
import { parseExpression } from '../parse.ts';
import type { Expression } from '../syntax.ts';
import { childrenOf } from '../walk.ts';
import type { StringMode } from './language.ts';

const TEXT_TOKEN = /([$%])\1\{|[$%]\{/g;
const QUOTED_TOKEN = /\\[^]|([$%])\1\{|[$%]\{|"/g;
const CODE_TOKEN = /\/\*[^]*?\*\/|(?:#|\/\/).*|<<-?([\w-]+)\r?\n(?:[^]*?\n)??[ \t]*\1\r?\n|["{}]/g;

function nextToken(pattern: RegExp, text: string, from: number): { token: string; end: number } | undefined {
  pattern.lastIndex = from;
  const found = pattern.exec(text);
  return found ? { token: found[0], end: pattern.lastIndex } : undefined;
}

const opensTag = (token: string): boolean => token === '${' || token === '%{';

/** The offset after the `}` that closes a tag, whose code starts at `from`. */
function endOfTag(text: string, from: number): number {
  const open = ['{'];
  let offset = from;
  while (open.length > 0) {
    const isQuoted = open.at(-1) === '"';
    const found = nextToken(isQuoted ? QUOTED_TOKEN : CODE_TOKEN, text, offset);
    if (!found) return text.length;
    const { token } = found;
    if (token === (isQuoted ? '"' : '}')) open.pop();
    else if (token === '"' || token === '{' || opensTag(token)) open.push(token);
    offset = found.end;
  }
  return offset;
}

/** A template's own escapes, `$${` and `%%{`, are the same in both syntaxes. */
const quotedText = (text: string): string =>
  text.replace(/[\\"\p{Cc}\u2028\u2029]/gu, (character) => quote(character).slice(1, -1));

/** Backslashes and quotes are plain text outside a JSON template's tags, and code inside them. */
function quotedTemplate(template: string): string {
  let [result, offset] = ['', 0];
  for (let found; (found = nextToken(TEXT_TOKEN, template, offset));) {
    const start = found.end - found.token.length;
    const end = opensTag(found.token) ? endOfTag(template, found.end) : found.end;
    result += quotedText(template.slice(offset, start)) + template.slice(start, end);
    offset = end;
  }
  return `"${result}${quotedText(template.slice(offset))}"`;
}

const parsed = (text: string): Expression | undefined => unlessRefused(() => parseExpression(text));

/** The native expression that a JSON string stands for, or nothing if it is no valid template. */
export function expressionOfString(value: string, mode: StringMode): string | undefined {
  if (mode === 'source' && parsed(value) && !/[\n#]|\/[/*]/.test(value)) return value.trim();
  if (mode === 'source' && parsed(`(${value}\n)`)) return `(${value}\n)`;
  if (mode === 'literal' || !/[$%]\{/.test(value)) return quote(value);
  const text = quotedTemplate(value);
  const expression = parsed(text);
  const [only, ...others] = expression?.kind === 'template' ? expression.parts : [];
  if (only?.kind !== 'interpolation' || others.length > 0) return expression && text;
  const inner = textOf(only.expression, text);
  return inner.includes('\n') ? `(${argument(inner)})` : inner;
}

/** On one line, the entries of an object need commas, and no padding. */
function joinedEntries(expression: Expression, text: string): Splice[] {
  const entries = expression.kind === 'object' ? expression.entries : [];
  const bare = entries.slice(0, -1).filter(({ value }) => !text.slice(value.end).trimStart().startsWith(','));
  return [
    ...childrenOf(expression).flatMap((child) => joinedEntries(child, text)),
    ...entries.map(({ key, value }) => ({ start: key.end, end: value.start, text: ' = ' })),
    ...bare.map(({ value: { end } }) => ({ start: end, end, text: ',' })),
  ];
}

/** An expression's source on one line, unless a comment or a heredoc needs its line ends. */
function oneLine(expression: Expression, text: string): string {
  const source = textOf(expression, text);
  if (!source.includes('\n') || /#|\/[/*]|<</.test(source)) return argument(source);
  return splice(text, joinedEntries(expression, text), expression)
    .replace(/(?<=[([])\s*\n\s*|,?\s*\n\s*(?=[)\]])/g, '')
    .replace(/\s*\n\s*/g, ' ');
}

const withEscapedTags = (text: string): string => text.replace(/([$%])\{/g, '$1$1{');

/** The text of a string that has no tag. */
export function fixedTextOf(expression: Expression): string | undefined {
  if (expression.kind === 'literal') return typeof expression.value === 'string' ? expression.value : undefined;
  if (expression.kind !== 'template') return undefined;
  const texts = expression.parts.map((part) => (part.kind === 'text' ? part.value : undefined));
  return texts.includes(undefined) ? undefined : texts.join('');
}

/** The JSON template that stands for an expression, whose spans count in `text`. */
export function templateOf(expression: Expression, text: string): string {
  const fixed = fixedTextOf(expression);
  if (fixed !== undefined) return withEscapedTags(fixed);
  const tag = (inner: Expression): string => `\${${oneLine(inner, text)}}`;
  if (expression.kind !== 'template') return tag(expression);
  const { parts } = expression;
  const pieces = parts.map((part) => {
    if (part.kind === 'interpolation') return tag(part.expression);
    // A `$` just before a tag would escape it.
    const isSafe = part.kind === 'text' && (part === parts.at(-1) || !part.value.endsWith('$'));
    return isSafe ? withEscapedTags(part.value) : undefined;
  });
  return pieces.includes(undefined) ? tag(expression) : pieces.join('');
}
