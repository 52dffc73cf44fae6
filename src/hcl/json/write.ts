import { textOf } from '../../util/span.ts';
import type { Attribute, Block, Body, Item, SourceFile } from '../syntax.ts';
import { attributesOf, nameOf } from '../walk.ts';
import { COMMENT_KEY, type Header, modeOf } from './language.ts';
import { commentLinesOf, type Link, type NativeText } from './native.ts';
import { pairItems, reorderedNames } from './pairing.ts';
import {
  type Container,
  container,
  insertMember,
  type JsonNode,
  type Member,
  member,
  removeMember,
  renameMember,
  scalar,
} from './tree.ts';
import { jsonOf, mergedValue } from './values.ts';

const COMMENT = /(?:#|\/\/)(.*)|\/\*([^]*?)\*\//g;

/** The comments between a block's items. One beside an argument gets its name, since it will not stand there. */
function commentsIn({ items, bodyStart, end }: Block, text: string): string[] {
  return [undefined, ...items].flatMap((previous, at) => {
    const gap = text.slice(previous?.end ?? bodyStart, items[at]?.start ?? end - 1);
    return Array.from(gap.matchAll(COMMENT), ({ 1: line, 2: inline, index }) => {
      const isBeside = previous && !gap.slice(0, index).includes('\n');
      return `${isBeside ? `${nameOf(previous)}: ` : ''}${(line ?? inline ?? '').trim()}`;
    });
  });
}

/** Where a property can be added: to an object, or to the last one of an array. */
function lastObjectIn(node: JsonNode | undefined): Container | undefined {
  if (node?.kind === 'array') return lastObjectIn(node.members.at(-1)?.value);
  return node?.kind === 'object' ? node : undefined;
}

function nestedUnder(labels: string[], body: JsonNode): JsonNode {
  return labels.reduceRight((inner, label) => container('object', [member(label, inner)]), body);
}

/** Adds a block's body to a member that holds others of its type. */
function append(holder: Member, [label, ...labels]: string[], body: JsonNode): void {
  const { value } = holder;
  const parent = lastObjectIn(value);
  if (label !== undefined && parent) {
    const next = parent.members.findLast(({ key }) => key === label);
    if (next) append(next, labels, body);
    else insertMember(parent, member(label, nestedUnder(labels, body)), parent.members.length);
    return;
  }
  const added = nestedUnder(label === undefined ? [] : [label, ...labels], body);
  if (value.kind === 'array') insertMember(value, member(undefined, added), value.members.length);
  else if (value.kind === 'scalar') holder.value = added;
  else holder.value = container('array', [member(undefined, value), member(undefined, added)]);
}

/** Takes an item out, and with it each container that held nothing else. */
function unlink(way: Link[]): void {
  for (const link of way.toReversed()) {
    removeMember(link.parent, link.member);
    if (link.parent.members.length > 0) return;
  }
}

/** Makes the JSON tree under `native` say what `edited` says. */
export class JsonWriter {
  constructor(
    private readonly native: NativeText,
    private readonly old: SourceFile,
    private readonly edited: SourceFile,
  ) {}

  write(): void {
    const { root } = this.native;
    if (root.kind !== 'scalar') this.#mergeBody(root, this.old.body, this.edited.body, []);
  }

  #wayTo(item: Item): Link[] {
    return this.native.ways.get(item.start) ?? [];
  }

  #memberOf(item: Item): Member {
    return (this.#wayTo(item).at(-1) as Link).member;
  }

  /** A body has one `"//"`. A second is added only to keep a comment of the user's whose own block is gone. */
  #addComments(body: Container, block: Block): void {
    const present = body.members.filter(({ key }) => key === COMMENT_KEY);
    const known = present.flatMap(({ value }) => commentLinesOf(value));
    const lines = commentsIn(block, this.edited.text).filter(
      (line) => line && !known.includes(line) && (present.length === 0 || this.old.text.includes(`# ${line}\n`)),
    );
    if (lines.length > 0) insertMember(body, member(COMMENT_KEY, scalar(JSON.stringify(lines.join('\n')))), 0);
  }

  #bodyOf(block: Block, old: Block | undefined, around: Header[]): Container {
    const body = old ? (this.#memberOf(old).value as Container) : container('object');
    if (old && textOf(old, this.old.text) === textOf(block, this.edited.text)) return body;
    for (const each of body.members.filter((it) => this.native.vacant.has(it))) removeMember(body, each);
    this.#mergeBody(body, old ?? { items: [] }, block, [...around, block]);
    this.#addComments(body, block);
    return body;
  }

  #mergeAttribute({ name, expression }: Attribute, old: Attribute, around: Header[]): void {
    const kept = this.#memberOf(old);
    const before = { expression: old.expression, text: this.old.text };
    if (name !== old.name) renameMember(kept, name);
    kept.value = mergedValue(kept.value, before, { expression, text: this.edited.text }, modeOf(around, name));
  }

  /** Gives resources their new type in place, where all under one key get the same. Returns those that must move. */
  #retype(pairs: ReadonlyMap<Item, Item>): Set<Item> {
    const moving = new Set<Item>();
    const resources = [...pairs].flatMap(([block, old]) => {
      const link = this.#wayTo(old).filter((each) => each.member.key !== undefined)[1];
      return block.kind === 'block' && block.type === 'resource' && link ? [{ block, ...link }] : [];
    });
    for (const { block, parent, member: holder } of resources) {
      const [type = ''] = block.labels;
      if (holder.key === type) continue;
      const goTogether = resources.every((other) => other.member !== holder || other.block.labels[0] === type);
      if (goTogether && !parent.members.some(({ key }) => key === type)) renameMember(holder, type);
      else moving.add(block);
    }
    return moving;
  }

  /** In JSON a second `locals` would turn the first into an array, so a new one's values join an old one. */
  #withJoinedLocals(items: Item[], pairs: Map<Item, Item>): Item[] {
    const locals = items.filter((item): item is Block => item.kind === 'block' && item.type === 'locals');
    const first = locals.find((block) => pairs.has(block));
    const added = locals.filter((block) => !pairs.has(block));
    if (!first || added.length === 0) return items;
    const body = this.#bodyOf(first, pairs.get(first) as Block, []);
    for (const { name, expression } of added.flatMap(attributesOf)) {
      insertMember(body, member(name, jsonOf({ expression, text: this.edited.text }, 'template')), body.members.length);
    }
    return items.filter((item) => item !== first && !added.includes(item as Block));
  }

  #mergeBody(node: Container, old: Body, edited: Body, around: Header[]): void {
    const pairs = pairItems({ ...old, text: this.old.text }, { ...edited, text: this.edited.text });
    const isTop = around.length === 0;
    const items = isTop ? this.#withJoinedLocals(edited.items, pairs) : edited.items;
    const reordered = isTop ? new Set() : reorderedNames(items, pairs);
    const moving = isTop ? this.#retype(pairs) : new Set(items.filter((item) => reordered.has(nameOf(item))));
    const staying = new Set([...pairs].flatMap(([item, from]) => (moving.has(item) ? [] : [from])));
    for (const item of old.items) if (!staying.has(item)) unlink(this.#wayTo(item));

    if (node.kind === 'array' && node.members.length === 0)
      insertMember(node, member(undefined, container('object')), 0);
    const body = lastObjectIn(node) as Container;
    /** The member that holds the latest item, and the latest of each name. */
    let previous = body.members.find(({ key }, at) => at === 0 && key === COMMENT_KEY);
    const latest = new Map<string, Member | undefined>();
    const positionOf = (placed: Member | undefined): number => (placed ? body.members.indexOf(placed) : -1);

    for (const item of items) {
      const from = pairs.get(item);
      const earlier = isTop ? -1 : positionOf(latest.get(nameOf(item)));
      const at = Math.max(positionOf(previous), earlier) + 1;
      if (from && staying.has(from)) {
        if (item.kind === 'attribute') this.#mergeAttribute(item, from as Attribute, around);
        else this.#bodyOf(item, from as Block, around);
        previous = this.#wayTo(from).find((link) => link.member.key !== undefined)?.member;
      } else if (item.kind === 'attribute') {
        const written = { expression: item.expression, text: this.edited.text };
        previous = member(item.name, jsonOf(written, modeOf(around, item.name)));
        insertMember(body, previous, at);
      } else {
        const added = this.#bodyOf(item, from as Block | undefined, around);
        // Blocks count in the order of their members, so a key is repeated where that order needs it.
        const holder = body.members.findLast(({ key }, position) => key === item.type && position >= earlier);
        previous = holder ?? member(item.type, nestedUnder(item.labels, added));
        if (holder) append(holder, item.labels, added);
        else insertMember(body, previous, at);
      }
      latest.set(nameOf(item), previous);
    }
  }
}
