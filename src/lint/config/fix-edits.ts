import { literalText } from '../../hcl/edit/source-text.ts';
import { type ExpandedBlock, partsAlong } from '../../hcl/expand.ts';
import type { Attribute, Block, Expression, Item, Span } from '../../hcl/syntax.ts';
import { attributesOf, childrenOf } from '../../hcl/walk.ts';
import type { Fix } from '../../rules/config-contract.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { Json } from '../../util/json.ts';

/** Puts `text` in place of a span. */
export interface TextEdit extends Span {
  text: string;
}

function hasReference(expression: Expression): boolean {
  return expression.kind === 'variable' || expression.kind === 'call' || childrenOf(expression).some(hasReference);
}

function isConstant(item: Item): boolean {
  return item.kind === 'attribute' ? !hasReference(item.expression) : item.items.every(isConstant);
}

const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? '';
}

function lineBreakAt(text: string, offset: number): string {
  return text[lineEnd(text, offset) - 2] === '\r' ? '\r\n' : '\n';
}

/** A long list takes several lines, which follow the line at `offset`. */
function literalAt(offset: number, value: Json, text: string): string {
  return literalText(value).replaceAll('\n', lineBreakAt(text, offset) + indentAt(text, offset));
}

/** Comments are the user's own words. Inside a string, their marks only cost a fix. */
const mayHoldComment = (text: string): boolean => /#|\/\/|\/\*/.test(text);

function removal(item: Item, text: string): TextEdit | undefined {
  if (!isConstant(item) || mayHoldComment(text.slice(item.start, item.end))) return undefined;
  const [start, end] = [lineStart(text, item.start), lineEnd(text, item.end)];
  const rest = text.slice(item.end, end);
  if (text.slice(start, item.start).trim() + rest.trim() !== '') {
    return { start: item.start, end: item.end + (/^[ \t]*/.exec(rest)?.[0].length ?? 0), text: '' };
  }
  // A blank line that set the item apart goes with it.
  const above = lineStart(text, start - 1);
  const [before, after] = [text.slice(above, start).trim(), text.slice(end, lineEnd(text, end)).trim()];
  if (before === '' && (after === '' || after === '}')) return { start: above, end, text: '' };
  return { start, end: before.endsWith('{') && after === '' ? lineEnd(text, end) : end, text: '' };
}

/** A new line under the block's last argument, with its `=` in the same column if there is room. */
function addition(block: Block, name: string, value: Json, text: string): TextEdit | undefined {
  const last = attributesOf(block).at(-1);
  const at = last && lineEnd(text, last.end);
  if (!last || !at || at >= block.end || text.slice(last.end, at).includes('/*')) return undefined;
  const indent = indentAt(text, last.start);
  const head = `${name} `.padEnd(text.indexOf('=', last.start) - last.start);
  return {
    start: at,
    end: at,
    text: `${indent}${head}= ${literalAt(last.start, value, text)}${lineBreakAt(text, last.end)}`,
  };
}

function wrapping({ start, end }: Expression, call: string, text: string): TextEdit {
  const source = text.slice(start, end);
  // A heredoc's closing marker must end its line.
  const gap = source.includes('<<') ? lineBreakAt(text, start) + indentAt(text, start) : '';
  return { start, end, text: `${call}(${source}${gap})` };
}

function replacement(expression: Expression, value: Json, text: string): TextEdit | undefined {
  const { start, end } = expression;
  if (hasReference(expression) || mayHoldComment(text.slice(start, end))) return undefined;
  return { start, end, text: literalAt(start, value, text) };
}

/** An argument's expression, or one element of a list that is written out. */
function expressionAt({ expression }: Attribute, [index, ...deeper]: AttributePath): Expression | undefined {
  if (index === undefined) return expression;
  const isElement = expression.kind === 'tuple' && typeof index === 'number' && deeper.length === 0;
  return isElement ? expression.elements[index] : undefined;
}

function pathOf(fix: Fix): AttributePath {
  if ('remove' in fix) return fix.remove;
  return 'set' in fix ? fix.set : fix.wrap;
}

/** The edit of `text` that makes a fix, or nothing if the HCL there is not plain enough. */
export function editFor(fix: Fix, resource: ExpandedBlock, text: string): TextEdit | undefined {
  const path = pathOf(fix);
  const { blocks, attribute, rest } = partsAlong(resource, path);
  const block = blocks.at(-1);
  // The text of a `dynamic` block serves other elements too.
  if (!block || path.length === 0 || blocks.some(({ iterator }) => iterator)) return undefined;
  if ('remove' in fix) return rest.length === 0 ? removal(attribute ?? block.source, text) : undefined;
  if (!attribute) {
    const [name] = rest;
    const isNew = 'set' in fix && rest.length === 1 && typeof name === 'string' && !block.blocks.has(name);
    return isNew ? addition(block.source, name, fix.to, text) : undefined;
  }
  const target = expressionAt(attribute, rest);
  return target && ('wrap' in fix ? wrapping(target, fix.in, text) : replacement(target, fix.to, text));
}
