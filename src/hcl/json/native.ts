import type { Span } from '../../util/span.ts';
import { quote } from '../edit/source-text.ts';
import { Unreadable } from '../parser/concrete-tree.ts';
import {
  type BlockLookup,
  COMMENT_KEY,
  type Header,
  isPlainBackendSetting,
  labelCountOf,
  modeOf,
  schemaPathOf,
  type StringMode,
} from './language.ts';
import { expressionOfString } from './strings.ts';
import { type Container, type JsonNode, type Member, stringOf } from './tree.ts';

/** A member in its container. */
export interface Link {
  parent: Container;
  member: Member;
}

/** From `offset` on, the native text stands for this stretch of the JSON. */
export interface Mark extends Span {
  offset: number;
}

const IDENTIFIER = /^[\p{L}_][\p{L}\p{N}_-]*$/u;
const KEYWORD = /^(for|if|in|null|true|false)$/;

const isNull = (node: JsonNode): boolean => node.kind === 'scalar' && node.text === 'null';
const linksIn = (parent: Container): Link[] => parent.members.map((member) => ({ parent, member }));

/** The way to each property of an object, or of an array of objects. */
function propertiesOf(node: JsonNode): Link[][] {
  if (node.kind === 'object') return linksIn(node).map((link) => [link]);
  if (isNull(node)) return [];
  if (node.kind === 'scalar') throw new Unreadable(node.start, 'an object is needed here');
  return linksIn(node).flatMap((link) => propertiesOf(link.member.value).map((way) => [link, ...way]));
}

/** The lines of a `"//"` member. One that is no string, such as cdktf's metadata, has none. */
export function commentLinesOf(node: JsonNode): string[] {
  if (node.kind === 'array') return node.members.flatMap(({ value }) => commentLinesOf(value));
  return (stringOf(node)?.split(/[\n\r\u2028\u2029]/) ?? []).map((line) => line.replace(/[\s\p{Cc}]+/gu, ' ').trim());
}

/** A JSON file in native syntax, with what leads from each part of it back to the JSON. */
export class NativeText {
  text = '';
  readonly marks: Mark[] = [];
  /** The way from its parent's body to each item, by the offset where the item starts. */
  readonly ways = new Map<number, Link[]>();
  /** Members such as `"disk": []`, which name a type of block and hold none. */
  readonly vacant = new Set<Member>();

  constructor(
    readonly root: JsonNode,
    private readonly lookup?: BlockLookup,
  ) {
    this.#body(root, []);
  }

  #add(text: string, from?: Span): void {
    if (from) this.marks.push({ offset: this.text.length, start: from.start, end: from.end });
    this.text += text;
  }

  #startItem(text: string, way: Link[], depth: number): void {
    const start = way.at(-1)?.member.start ?? 0;
    this.#add('  '.repeat(depth));
    this.ways.set(this.text.length, way);
    this.#add(text, { start, end: start });
  }

  #labelCount(around: Header[], name: string, value: JsonNode): number | undefined {
    const [count, owner] = [labelCountOf(around, name), around[0]];
    if (count !== undefined || !owner) return count;
    const objects = value.kind === 'array' ? value.members.map((element) => element.value) : [value];
    const isEmpty = objects.every(isNull);
    if (!isEmpty && objects.some(({ kind }) => kind !== 'object')) return undefined;
    const kind = this.lookup?.(owner, schemaPathOf(around, name));
    return kind === 'block' || (kind === 'list' && !isEmpty) ? 0 : undefined;
  }

  #body(node: JsonNode, around: Header[]): void {
    const indent = '  '.repeat(around.length);
    const names = new Set<string>();
    for (const way of propertiesOf(node)) {
      const { member } = way.at(-1) as Link;
      const { key = '', value, start } = member;
      if (key === COMMENT_KEY) {
        // The blank line keeps a comment from moving with the next argument.
        for (const line of commentLinesOf(value)) this.#add(`${indent}# ${line}\n\n`, value);
        continue;
      }
      if (!IDENTIFIER.test(key)) throw new Unreadable(start, 'this is no name of an argument or a block');
      const labelCount = this.#labelCount(around, key, value);
      if (labelCount !== undefined) {
        const known = this.ways.size;
        this.#blocks(value, way, { type: key, labels: [] }, labelCount, around);
        if (this.ways.size === known && around.length > 0) this.vacant.add(member);
        continue;
      }
      if (names.has(key)) throw new Unreadable(start, 'this argument is set twice');
      names.add(key);
      this.#startItem(`${key} = `, way, around.length);
      this.#value(value, modeOf(around, key), around);
      this.#add('\n');
    }
  }

  #blocks(node: JsonNode, way: Link[], header: Header, labelCount: number, around: Header[]): void {
    const { type, labels } = header;
    if (labels.length < labelCount) {
      for (const rest of propertiesOf(node)) {
        const { key = '', value } = (rest.at(-1) as Link).member;
        this.#blocks(value, [...way, ...rest], { type, labels: [...labels, key] }, labelCount, around);
      }
    } else if (node.kind === 'array') {
      for (const link of linksIn(node)) this.#blocks(link.member.value, [...way, link], header, labelCount, around);
    } else if (!isNull(node)) {
      this.#startItem(`${[type, ...labels.map(quote)].join(' ')} {\n`, way, around.length);
      this.#body(node, [...around, header]);
      this.#add(`${'  '.repeat(around.length)}}\n`, { start: node.end - 1, end: node.end - 1 });
    }
  }

  #string(value: string, at: Span, mode: StringMode, around: Header[]): string {
    const text = expressionOfString(value, isPlainBackendSetting(around, value) ? 'literal' : mode);
    if (text === undefined) throw new Unreadable(at.start, 'this string is not a valid template');
    return text;
  }

  #key(key: string, at: Span, mode: StringMode, around: Header[]): string {
    if (IDENTIFIER.test(key) && !KEYWORD.test(key)) return key;
    const text = this.#string(key, at, mode, around);
    return mode === 'source' || text === quote(key) ? text : `(${text})`;
  }

  #value(node: JsonNode, mode: StringMode, around: Header[]): void {
    if (node.kind === 'scalar') {
      const value = stringOf(node);
      return this.#add(value === undefined ? node.text : this.#string(value, node, mode, around), node);
    }
    this.#add(node.kind === 'array' ? '[' : '{ ');
    for (const [index, { key, value, start, head = '' }] of node.members.entries()) {
      if (index > 0) this.#add(', ');
      const at = { start, end: start + head.lastIndexOf('"') + 1 };
      if (key !== undefined) this.#add(`${this.#key(key, at, mode, around)} = `, at);
      this.#value(value, mode, around);
    }
    this.#add(node.kind === 'array' ? ']' : ' }');
  }
}
