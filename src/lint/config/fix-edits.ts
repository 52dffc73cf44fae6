import { type ExpandedBlock, partsAlong } from '../../hcl/expand.ts';
import type { Block, Expression, Item, Span } from '../../hcl/syntax.ts';
import { attributesOf, childrenOf } from '../../hcl/walk.ts';
import type { Fix } from '../../rules/config-contract.ts';

/** Puts `text` in place of a span. */
export interface TextEdit extends Span {
  text: string;
}

const literalText = (value: unknown): string => JSON.stringify(value).replace(/([$%])\{/g, '$1$1{');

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
function addition(block: Block, name: string, value: string, text: string): TextEdit | undefined {
  const last = attributesOf(block).at(-1);
  const at = last && lineEnd(text, last.end);
  if (!last || !at || at >= block.end || text.slice(last.end, at).includes('/*')) return undefined;
  const indent = /^[ \t]*/.exec(text.slice(lineStart(text, last.start), last.start))?.[0] ?? '';
  const head = `${name} `.padEnd(text.indexOf('=', last.start) - last.start);
  return { start: at, end: at, text: `${indent}${head}= ${value}${text[at - 2] === '\r' ? '\r\n' : '\n'}` };
}

function wrapping(expression: Expression, call: string, text: string): TextEdit {
  const { start, end } = expression;
  const source = text.slice(start, end);
  // A heredoc's closing marker must end its line.
  const closing = source.includes('<<')
    ? `${source.includes('\r\n') ? '\r\n' : '\n'}${/^[ \t]*/.exec(text.slice(lineStart(text, start), start))?.[0]})`
    : ')';
  return { start, end, text: `${call}(${source}${closing}` };
}

/** The edit of `text` that makes a fix, or nothing if the HCL there is not plain enough. */
export function editFor(fix: Fix, resource: ExpandedBlock, text: string): TextEdit | undefined {
  const path = 'remove' in fix ? fix.remove : 'set' in fix ? fix.set : fix.wrap;
  const { blocks, attribute, rest } = partsAlong(resource, path);
  const block = blocks.at(-1);
  // The text of a `dynamic` block serves other elements too.
  if (!block || blocks.some(({ iterator }) => iterator)) return undefined;
  const [step, ...deeper] = rest;
  if ('remove' in fix)
    return step === undefined && block !== (attribute ? undefined : resource)
      ? removal(attribute ?? block.source, text)
      : undefined;
  if (deeper.length > 0) return undefined;
  if (!attribute) {
    const isNew = 'set' in fix && typeof step === 'string' && !block.blocks.has(step);
    return isNew ? addition(block.source, step, literalText(fix.to), text) : undefined;
  }
  const list = attribute.expression;
  const target =
    step === undefined ? list : list.kind === 'tuple' && typeof step === 'number' ? list.elements[step] : undefined;
  if (!target) return undefined;
  if ('wrap' in fix) return wrapping(target, fix.in, text);
  const { start, end } = target;
  return hasReference(target) || mayHoldComment(text.slice(start, end))
    ? undefined
    : { start, end, text: literalText(fix.to) };
}
