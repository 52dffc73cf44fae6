import { textOf } from '../../util/span.ts';
import type { Body, Item } from '../syntax.ts';
import { childOfType, childrenOfType, type ConcreteNode, concreteTree, Unreadable } from './concrete-tree.ts';
import { readExpression, readQuoted } from './expression.ts';
import { piecesOf } from './pieces.ts';

function readItem(node: ConcreteNode, text: string): Item {
  const name = textOf(childOfType(node, 'identifier'), text);
  if (node.type === 'attribute') {
    const expression = readExpression(childOfType(node, 'expression'), text);
    return { kind: 'attribute', start: node.start, end: expression.end, name, expression };
  }
  const labels = node.children
    .slice(1)
    .filter(({ type }) => type === 'identifier' || type === 'string_lit')
    .map((label) => (label.type === 'identifier' ? textOf(label, text) : readQuoted(label, text)));
  const bodyStart = childOfType(node, 'block_start').end;
  return {
    kind: 'block',
    start: node.start,
    end: node.end,
    type: name,
    labels,
    bodyStart,
    items: readItems(node, text),
  };
}

/** The grammar ignores line ends and repeated arguments. HCL does not. */
function assertWellFormed(items: Item[], text: string): void {
  const names = new Set<string>();
  for (const [index, item] of items.entries()) {
    const previous = items[index - 1];
    if (previous && !text.slice(previous.end, item.start).includes('\n')) throw new Unreadable(item.start);
    if (item.kind !== 'attribute') continue;
    if (names.has(item.name)) throw new Unreadable(item.start, 'this argument is set twice');
    names.add(item.name);
  }
}

/** The items of a file or a block. */
export function readItems(parent: ConcreteNode, text: string): Item[] {
  // The grammar also takes a file that is one JSON object.
  if (parent.children[0]?.type === 'object') throw new Unreadable(parent.start);
  const items = childrenOfType(parent, 'body')[0]?.children.map((child) => readItem(child, text)) ?? [];
  assertWellFormed(items, text);
  return items;
}

/** Nothing, unless the file is large and each of its pieces can be read alone. */
function readInPieces(text: string): Item[] | undefined {
  const pieces = piecesOf(text);
  if (pieces.length === 1) return undefined;
  try {
    const items = pieces.flatMap((piece) => readItems(concreteTree(textOf(piece, text), piece.start), text));
    assertWellFormed(items, text);
    return items;
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

export function readBody(text: string): Body {
  return { items: readInPieces(text) ?? readItems(concreteTree(text), text) };
}
