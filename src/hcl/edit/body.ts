import { DraftAttribute, DraftBlock, type DraftBody, type DraftItem, type GapLine } from './draft.ts';

const isBlank = (line: GapLine | undefined): boolean => line?.text.trim() === '';
const META_BLOCKS = new Set(['lifecycle', 'connection', 'provisioner', 'timeouts']);

export function attributeOf(body: DraftBody, name: string): DraftAttribute | undefined {
  return body.items.find((item): item is DraftAttribute => item.kind === 'attribute' && item.name === name);
}

export function attributesOf(body: DraftBody): DraftAttribute[] {
  return body.items.filter((item) => item.kind === 'attribute');
}

export const isDynamic = (block: DraftBlock): boolean => block.type === 'dynamic';

/** The type of the blocks that a block stands for, `dynamic` or not. */
export function typeOf(block: DraftBlock): string {
  return isDynamic(block) ? (block.labels[0] ?? '') : block.type;
}

/** The nested blocks of one type, or of any, `dynamic` ones included. */
export function blocksOf(body: DraftBody, type?: string): DraftBlock[] {
  return body.items.filter((item): item is DraftBlock => item.kind === 'block' && (!type || typeOf(item) === type));
}

/** Where a block's settings stand: in its `content` if it is dynamic. */
export function contentOf(block: DraftBlock): DraftBlock {
  return (isDynamic(block) && blocksOf(block, 'content')[0]) || block;
}

export function iteratorOf(block: DraftBlock): string {
  return attributeOf(block, 'iterator')?.text ?? typeOf(block);
}

/** The contents of all blocks along a path of types: `['disks', 'scsi', 'scsi0']`. */
export function contentsAt(body: DraftBlock, path: readonly string[]): DraftBlock[] {
  return path.reduce((bodies, type) => bodies.flatMap((parent) => blocksOf(parent, type).map(contentOf)), [body]);
}

/** Gives a block another type. A dynamic block keeps the name of its iterator, so its content still reads it. */
export function retype(block: DraftBlock, type: string): void {
  if (!isDynamic(block)) block.type = type;
  else if (typeOf(block) !== type) {
    const at = block.items.findIndex((item) => item === attributeOf(block, 'for_each')) + 1;
    if (!attributeOf(block, 'iterator')) block.items.splice(at, 0, new DraftAttribute('iterator', typeOf(block)));
    block.labels = [type];
  }
}

export function dynamicBlock(type: string, forEach: string, content: DraftItem[] = []): DraftBlock {
  return new DraftBlock(
    'dynamic',
    [new DraftAttribute('for_each', forEach), new DraftBlock('content', content)],
    [type],
  );
}

/** Parts an item from the one before by a blank line. */
function setApart(item: DraftItem | undefined): void {
  if (item && !isBlank(item.above[0])) item.above.unshift({ text: '' });
}

/** Takes an item out, with the comments directly above it, to be put in elsewhere. */
export function take<Taken extends DraftItem>(body: DraftBody, item: Taken): Taken {
  const at = body.items.indexOf(item);
  if (at < 0) return item;
  body.items.splice(at, 1);
  const left = item.above.splice(0, item.above.findLastIndex(isBlank) + 1);
  const next = body.items[at];
  const following = next?.above ?? body.closing;
  if (!next || isBlank(following[0])) left.splice(left.findLastIndex((line) => !isBlank(line)) + 1);
  following.unshift(...left);
  if (at === 0 && next) while (isBlank(following[0])) following.shift();
  return item;
}

/** Deletes an item. Comments above and beside it are the user's words, and stay where it stood. */
export function remove(body: DraftBody, item: DraftItem | undefined): void {
  if (!item || !body.items.includes(item)) return;
  item.above.push(...commentsIn(item));
  // A blank line after the comments detaches them from the item, and from whatever follows it.
  if (item.above.length > 0 && !isBlank(item.above.at(-1))) item.above.push({ text: '' });
  take(body, item);
}

function commentsIn(item: DraftItem): GapLine[] {
  const inner =
    item.kind === 'block'
      ? [
          { text: item.opening },
          ...item.items.flatMap((child) => [...child.above, ...commentsIn(child)]),
          ...item.closing,
        ]
      : [];
  return [...inner, { text: item.after }].filter((line) => !isBlank(line)).map(({ text }) => ({ text }));
}

/** The last of the attributes that stand together with `item`. A block belongs after them, not among them. */
function endOfRun(body: DraftBody, item: DraftItem): DraftItem {
  let at = body.items.indexOf(item);
  while (
    body.items[at]?.kind === 'attribute' &&
    body.items[at + 1]?.kind === 'attribute' &&
    !body.items[at + 1]?.above.some(isBlank)
  )
    at++;
  return body.items[at] ?? item;
}

/** Where an item goes when it has no natural neighbour: an attribute among the first ones, a block before `lifecycle`. */
function defaultAnchor(body: DraftBody, item: DraftItem): DraftItem | undefined {
  const isMeta = (other: DraftItem): boolean =>
    other.kind === 'block' ? META_BLOCKS.has(typeOf(other)) : /^(count|for_each|provider|depends_on)$/.test(other.name);
  const settings = body.items.filter((other) => !isMeta(other));
  if (item.kind === 'block') return settings.at(-1) ?? body.items.findLast((other) => other.kind === 'attribute');
  const first = settings.find((other) => other.kind === 'attribute');
  return first ? endOfRun(body, first) : body.items.find((other) => other.kind === 'attribute');
}

/** Puts an item at an index, with the blank lines that a person would leave around it. */
export function insertAt<Inserted extends DraftItem>(body: DraftBody, item: Inserted, at: number): Inserted {
  body.items.splice(at, 0, item);
  const [previous, next] = [body.items[at - 1], body.items[at + 1]];
  if (!previous) while (isBlank(item.above[0])) item.above.shift();
  else if (item.kind === 'block' || previous.kind === 'block') setApart(item);
  if (item.kind === 'block' || next?.kind === 'block') setApart(next);
  return item;
}

/** Puts a block above another. A comment that stands apart from that one, such as the file's header, stays above both. */
export function insertAbove(body: DraftBody, added: DraftBlock, block: DraftBlock): void {
  added.above.unshift(...block.above.splice(0, block.above.findLastIndex(isBlank) + 1));
  insertAt(body, added, body.items.indexOf(block));
}

/** Puts an item after `anchor`, or in its usual place if there is none in this body. */
export function insert<Inserted extends DraftItem>(body: DraftBody, item: Inserted, anchor?: DraftItem): Inserted {
  const after = anchor && body.items.includes(anchor) ? anchor : defaultAnchor(body, item);
  return insertAt(
    body,
    item,
    after ? body.items.indexOf(item.kind === 'block' ? endOfRun(body, after) : after) + 1 : 0,
  );
}

/** Changes an attribute, or adds it after `anchor`. */
export function setAttribute(body: DraftBody, name: string, text: string, anchor?: DraftItem): DraftAttribute {
  const attribute = attributeOf(body, name) ?? insert(body, new DraftAttribute(name, text), anchor);
  attribute.text = text;
  return attribute;
}

export function renameAttribute(body: DraftBody, from: string, to: string): DraftAttribute | undefined {
  const attribute = attributeOf(body, from);
  if (attribute) attribute.name = to;
  return attribute;
}

/** Moves attributes into a new block that stands where they stood, or else after `anchor`. `names` gives each its name in the block. */
export function gather(body: DraftBody, type: string, names: Record<string, string>, anchor?: DraftItem): DraftBlock {
  const moving = attributesOf(body).filter(({ name }) => Object.hasOwn(names, name));
  const block = insert(body, new DraftBlock(type), moving[0] ?? anchor);
  for (const attribute of moving) {
    block.items.push(take(body, attribute));
    attribute.name = names[attribute.name] ?? attribute.name;
  }
  return block;
}

/** Says beside an attribute why it is as it is. A comment that the user wrote there stays first. */
export function annotate(attribute: DraftAttribute, remark: string): void {
  const line = remark.replace(/\s+/g, ' ');
  const written = attribute.after.trimEnd();
  attribute.after = /^\s*(#|\/\/)/.test(written) ? `${written} (${line})` : `${written} # ${line}`;
}

export function commentAbove(item: DraftItem, remark: string): void {
  item.above.push({ text: `# ${remark.replace(/\s+/g, ' ')}` });
}
