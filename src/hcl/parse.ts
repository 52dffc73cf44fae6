import { resolve } from 'node:path';
import { InputError } from '../util/errors.ts';
import { remembered } from '../util/memo.ts';
import { perRun } from '../util/per-run.ts';
import { locate } from './locate.ts';
import { readBody } from './parser/body.ts';
import { childOfType, type ConcreteNode, concreteTree, Unreadable } from './parser/concrete-tree.ts';
import { literalAt, readExpression } from './parser/expression.ts';
import type { Body, Expression, SourceFile } from './syntax.ts';

export { initParser } from './parser/concrete-tree.ts';

/** Says only where the text is not understood. `assertValidHcl` says what is wrong there. */
export class SyntaxMismatch extends InputError {}

function reading<Result>(path: string, text: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const { line, column } = locate({ path, text }, error.offset);
    const place = `${path}:${line}:${column}`;
    if (error.reason) throw new InputError(`${place}: ${error.reason}.`);
    throw new SyntaxMismatch(`${place}: tfpx cannot read the syntax here.`);
  }
}

/** By path, then by text. A migration reads one text of a file up to three times. */
const bodies = perRun(() => new Map<string, Map<string, Body>>());

export function parseFile(path: string, text: string): SourceFile {
  const byText = remembered(bodies(), resolve(path), () => new Map<string, Body>());
  return { path, text, body: reading(path, text, () => remembered(byText, text, readBody)) };
}

function shift(node: ConcreteNode, distance: number): void {
  node.start += distance;
  node.end += distance;
  for (const child of node.children) shift(child, distance);
}

function expressionTree(text: string): ConcreteNode {
  // The grammar starts at a file, and a heredoc needs a line end after its marker.
  const prefix = 'x=';
  const body = childOfType(concreteTree(`${prefix}${text}\n`), 'body');
  if (body.children.length > 1) throw new Unreadable(0);
  const expression = childOfType(childOfType(body, 'attribute'), 'expression');
  shift(expression, -prefix.length);
  return expression;
}

/** Only the grammar's tree is shared. Two attributes that say the same must each have an expression of their own. */
const expressionTrees = perRun(() => new Map<string, ConcreteNode>());

/** Most arguments are such a literal, and many of them occur only once. */
const PLAIN_LITERAL = /^(?:"(?:(?!["\\$%])[ -~]){0,200}"|\d+|true|false|null)$/;

/** Spans are relative to `text`. */
export function parseExpression(text: string): Expression {
  if (PLAIN_LITERAL.test(text)) return literalAt({ start: 0, end: text.length }, text);
  return reading('expression', text, () => readExpression(remembered(expressionTrees(), text, expressionTree), text));
}

/** Asks HashiCorp's own parser, which takes about 300 ms to load. Throws an `InputError` in its words. */
export async function assertValidHcl(path: string, text: string): Promise<void> {
  // It knows only native syntax. JSON is judged as it is read and merged.
  if (/\.json( \(.*\))?$/.test(path)) return;
  const { syntaxProblem } = await import('./parser/hashicorp.ts');
  const name = 'FILE';
  const found = await syntaxProblem(name, text);
  if (found === undefined) return;
  const [, line, column, problem] = /FILE:(\d+),(\d+)[\d,-]*: (.*?)(?: FILE:\d+,\d+-[\d,]+: |\]?$)/s.exec(found) ?? [];
  if (!problem) throw new InputError(`${path} is not valid HCL.`);
  throw new InputError(`${path}:${line}:${column}: ${problem.replaceAll(`${name}:`, `${path}:`).replace(/\s+/g, ' ')}`);
}
