import { setFlagsFromString } from 'node:v8';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { readPackageFile } from '../../host.ts';
import { apartFromRun } from '../../util/masker.ts';
import { ownsProcess } from '../../util/own-process.ts';
import type { Span } from '../syntax.ts';

/** A node of tree-sitter's tree, copied out of WebAssembly memory. Comments are left out. */
export interface ConcreteNode extends Span {
  type: string;
  children: ConcreteNode[];
}

/** Text that the grammar does not match, or that only the grammar accepts. */
export class Unreadable extends Error {
  constructor(
    readonly offset: number,
    readonly reason?: string,
  ) {
    super();
  }
}

const MAX_NESTING = 200;
/** The grammar spends up to five nodes on one level of brackets. */
const MAX_DEPTH = MAX_NESTING * 5;

/** The grammar reads a run of spaces again from each one of them. */
const MAX_BLANKS = 1000;
const TOO_MANY_BLANKS = new RegExp(`(?<!\\s)\\s{${MAX_BLANKS + 1}}`);

/** Nodes that are read from the text, so that their children need not be fetched. */
const LEAVES = new Set([
  'identifier',
  'literal_value',
  'string_lit',
  'template_literal',
  'variable_expr',
  'heredoc_start',
  'block_start',
  'block_end',
]);

let parser: Parser | undefined;
let loading: Promise<void> | undefined;

async function load(): Promise<void> {
  // Optimising the grammar's lexer takes longer than most runs do, and Node waits for it before it exits.
  if (ownsProcess()) setFlagsFromString('--wasm-tiering-budget=2000000000');
  await Parser.init({ wasmBinary: readPackageFile('dist/web-tree-sitter.wasm') });
  const language = await Language.load(readPackageFile('dist/tree-sitter-hcl.wasm'));
  parser = new Parser().setLanguage(language);
}

export function initParser(): Promise<void> {
  return (loading ??= apartFromRun(load));
}

function copyNode(cursor: TreeCursor, offset: number, depth: number): ConcreteNode {
  const [start, end] = [cursor.startIndex + offset, cursor.endIndex + offset];
  const node: ConcreteNode = { type: cursor.nodeType, start, end, children: [] };
  if (depth > MAX_DEPTH) throw new Unreadable(node.start, `the nesting is deeper than the limit of ${MAX_NESTING}`);
  if (LEAVES.has(node.type) || !cursor.gotoFirstChild()) return node;
  do {
    const child = copyNode(cursor, offset, depth + 1);
    if (child.type !== 'comment') node.children.push(child);
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

function firstError(cursor: TreeCursor): number {
  while (cursor.nodeType !== 'ERROR' && cursor.gotoFirstChild()) {
    while (!cursor.currentNode.hasError && cursor.gotoNextSibling());
  }
  return cursor.startIndex;
}

/** Valid HCL that the grammar gets wrong, with a spelling of the same length and structure that it gets right. */
const RESPELLINGS: [RegExp, (match: string) => string][] = [
  // An exponent without a fraction: `1e3`.
  [/(?<![\w.])\d+e[+-]?\d+\b/gi, (number) => '0'.repeat(number.length)],
  [/\[[ \t]*\*[ \t]*\]/g, (splat) => '[*]'.padStart(splat.length)],
  // An escaped tag after another `$` or `%`.
  [/([$%])\1\{/g, () => '...'],
  // A heredoc line that starts with the closing marker and goes on with a tag.
  [/^[ \t]*[\w-]+(?=[$%]\{)/gm, (word) => '.'.repeat(word.length)],
  // In an object, `a = name` and then a line `(key) = 1`, which it takes for a call of `name`.
  [/^[^#/=\n]*=[ \t]*[a-z_][\w-]*\r?\n[ \t]+(?=\([^\n=]*=[^=>])/gim, (entry) => `${entry.slice(0, -1)},`],
];

/** Only the tree's shape comes from the respelled text. Values are read from the original. */
function withinGrammar(text: string): string {
  return RESPELLINGS.reduce((result, [pattern, respell]) => result.replace(pattern, respell), text);
}

/** `offset` is added to the span of each node. */
export function concreteTree(text: string, offset = 0): ConcreteNode {
  const blanks = text.search(TOO_MANY_BLANKS);
  if (blanks >= 0) throw new Unreadable(blanks, `there are more blanks in a row than the limit of ${MAX_BLANKS}`);
  const tree = parser?.parse(withinGrammar(text));
  if (!tree) throw new Error('Call initParser() before parsing.');
  const cursor = tree.walk();
  try {
    if (tree.rootNode.hasError) throw new Unreadable(firstError(cursor));
    return copyNode(cursor, offset, 0);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

export function childrenOfType(node: ConcreteNode, type: string): ConcreteNode[] {
  return node.children.filter((child) => child.type === type);
}

/** A child that the grammar requires. */
export function childOfType(node: ConcreteNode, type: string, position: number = 0): ConcreteNode {
  const child = childrenOfType(node, type).at(position);
  if (!child) throw new Unreadable(node.start);
  return child;
}
