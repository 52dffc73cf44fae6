import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { refuseDeepJson } from '../../util/json-depth.ts';
import type { Span } from '../../util/span.ts';
import { Unreadable } from '../parser/concrete-tree.ts';

/** JSON that can be changed and printed again, with its blanks, spellings and repeated keys. A new node starts at -1. */
export type JsonNode = Scalar | Container;

export interface Scalar extends Span {
  kind: 'scalar';
  text: string;
}

export interface Container extends Span {
  kind: 'object' | 'array';
  members: Member[];
  /** Of one that had members in the file: the indent of its first line, and the blanks before its closing bracket. */
  layout?: { indent: string; closing: string };
}

/** A property or an element. */
export interface Member {
  start: number;
  key?: string;
  value: JsonNode;
  /** The blanks around it, and its key up to its value, as they were written. */
  before?: string;
  head?: string;
  after?: string;
}

interface Style {
  unit: string;
  lineEnd: string;
  /** What follows a colon or a comma within a line. */
  space: string;
}

const MAX_DEPTH = 100;

export const scalar = (text: string): Scalar => ({ kind: 'scalar', text, start: -1, end: -1 });
export const container = (kind: Container['kind'], members: Member[] = []): Container => ({
  kind,
  members,
  start: -1,
  end: -1,
});
export const member = (key: string | undefined, value: JsonNode): Member => ({ key, value, start: -1 });

export const stringOf = (node: JsonNode): string | undefined =>
  node.kind === 'scalar' && node.text.startsWith('"') ? (JSON.parse(node.text) as string) : undefined;

const breaksLine = (blanks = ''): boolean => blanks.includes('\n');
const indentAfter = (blanks: string, indent: string): string =>
  breaksLine(blanks) ? blanks.slice(blanks.lastIndexOf('\n') + 1) : indent;

function nodeOf({ type, offset: start, length, children = [] }: Node, text: string, indent: string): JsonNode {
  const end = start + length;
  if (type !== 'object' && type !== 'array') return { kind: 'scalar', start, end, text: text.slice(start, end) };
  const members: Member[] = [];
  let [offset, line] = [start + 1, indent];
  for (const child of children) {
    const [key, value = child] = type === 'object' ? (child.children ?? []) : [];
    const [first = '', before = first] = text.slice(offset, child.offset).split(',');
    const previous = members.at(-1);
    if (previous) previous.after = first;
    line = indentAfter(before, line);
    const head = text.slice(child.offset, value.offset);
    members.push({ start: child.offset, key: key?.value as string, before, head, value: nodeOf(value, text, line) });
    offset = value.offset + value.length;
  }
  return { kind: type, start, end, members, layout: { indent, closing: text.slice(offset, end - 1) } };
}

/** Strict JSON, as Terraform takes it. */
export function readTree(text: string): JsonNode {
  refuseDeepJson(text, MAX_DEPTH, (at) => new Unreadable(at, `the nesting is deeper than the limit of ${MAX_DEPTH}`));
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  const [first] = errors;
  if (root && !first) return nodeOf(root, text, '');
  const problem = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'empty';
  throw new Unreadable(first?.offset ?? 0, `this is not valid JSON: ${problem.toLowerCase()}`);
}

export function removeMember(parent: Container, gone: Member): void {
  const at = parent.members.indexOf(gone);
  const next = parent.members[at + 1];
  if (next && !breaksLine(next.before) && (at === 0 || breaksLine(gone.before))) next.before = gone.before;
  parent.members.splice(at, 1);
  if (parent.members.length === 0) parent.layout = undefined;
}

export function insertMember(parent: Container, added: Member, at: number): void {
  const [first] = parent.members;
  if (!first) parent.layout = undefined;
  else if (at === 0 && !breaksLine(first.before)) [added.before, first.before] = [first.before, undefined];
  parent.members.splice(at, 0, added);
}

export function renameMember(renamed: Member, key: string): void {
  renamed.key = key;
  renamed.head &&= JSON.stringify(key) + renamed.head.slice(renamed.head.lastIndexOf('"') + 1);
}

/** What is new is spread over lines if what it stands in is. */
function print(node: JsonNode, indent: string, isParentSpread: boolean, style: Style): string {
  if (node.kind === 'scalar') return node.text;
  const { kind, members, layout } = node;
  const shifted = (blanks: string): string => (layout ? blanks.replace(`\n${layout.indent}`, `\n${indent}`) : blanks);
  const usual = members.find(({ before }) => breaksLine(before))?.before?.replace(/^\s*?(\r?\n[ \t]*)$/, '$1');
  const isFlatList = kind === 'array' && members.every(({ value }) => value.kind === 'scalar');
  const isSpread = layout ? usual !== undefined || breaksLine(layout.closing) : isParentSpread && !isFlatList;
  const newLine = layout && usual ? shifted(usual) : style.lineEnd + indent + style.unit;
  const padding = kind === 'object' ? style.space : '';

  let line = indent;
  const texts = members.map(({ key, value, before, head, after = '' }, at) => {
    const fresh = isSpread ? newLine : at > 0 ? style.space : padding;
    const blanks = before === undefined ? fresh : shifted(before);
    line = indentAfter(blanks, line);
    const name = head ?? (key === undefined ? '' : `${JSON.stringify(key)}:${style.space}`);
    return blanks + name + print(value, line, isSpread, style) + shifted(after);
  });
  const closing = layout
    ? shifted(layout.closing)
    : members.length === 0
      ? ''
      : isSpread
        ? style.lineEnd + indent
        : padding;
  return kind === 'object' ? `{${texts.join(',')}${closing}}` : `[${texts.join(',')}${closing}]`;
}

/** `original` is the text that `root` was read from. What is new follows its style. */
export function printTree(root: JsonNode, original: string): string {
  const style = {
    unit: /\n([ \t]+)\S/.exec(original)?.[1] ?? '  ',
    lineEnd: original.includes('\r\n') ? '\r\n' : '\n',
    space: /^[^:]*:\S/.test(original) ? '' : ' ',
  };
  return original.slice(0, root.start) + print(root, '', true, style) + original.slice(root.end);
}
