import { attributeOf, blocksOf, contentOf, insert, insertAt, remove } from '../../hcl/edit/body.ts';
import { DraftBlock, type DraftItem } from '../../hcl/edit/draft.ts';
import { operand } from '../../hcl/edit/source-text.ts';
import { variablesIn } from '../../hcl/walk.ts';
import { renamesIn } from '../../providers/telmate/fields.ts';
import { OWNER, type Rename } from '../engine/config/references/renames.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { type Conversion, convertAttribute } from '../engine/values/convert.ts';
import { retire, takeWithOwnComments } from './comments.ts';

/** Where one of Telmate's attributes is in bpg. */
export interface Move {
  /** From the block that held it: `cpu.cores`. Each block on the way is the only one of its type. */
  to: string;
  convert?: Conversion;
  /** How a reference gets the old value back, given the new attribute. */
  read?: (attribute: string) => string;
  /** Its entry in `ignore_changes`, if that is not the new attribute. */
  ignore?: string;
}

/** By old name. A string is a `to`. */
export type Moves = Readonly<Record<string, string | Move>>;

const moveOf = (move: string | Move): Move => (typeof move === 'string' ? { to: move } : move);

/** Adds the names that later releases gave to these attributes, and to those that bpg has under the `same` name. */
export function withLaterNames(type: string, moves: Moves, same: readonly string[] = []): Moves {
  const laterOf = (first: string): string[] =>
    renamesIn(type).flatMap(({ old, name }) => (old === first ? [name, ...laterOf(name)] : []));
  const under = (names: string[], move: string | Move): [string, string | Move][] => names.map((name) => [name, move]);
  return Object.fromEntries([
    ...Object.entries(moves).flatMap(([old, move]) => under([...laterOf(old), old], move)),
    ...same.flatMap((old) => under(laterOf(old), old)),
  ]);
}

const pathOf = (to: string): string => `${OWNER}.${to.replaceAll('.', '[0].')}`;

export function renamesFor(moves: Moves): Record<string, Rename> {
  const entries = Object.entries(moves).map(([old, move]): [string, Rename] => {
    const { to, ignore, read = (attribute) => attribute } = moveOf(move);
    return [old, { read: read(pathOf(to)), ignore }];
  });
  return Object.fromEntries(entries);
}

export function addRenames({ renames }: ResourceDraft, table: Record<string, Rename>): void {
  for (const [name, rename] of Object.entries(table)) renames.set(name, rename);
}

/** Puts a block below the attributes that stand together with `anchor`, and below the blocks that came from those. */
export function insertBelow(body: DraftBlock, block: DraftBlock, anchor: DraftItem | undefined): DraftBlock {
  let at = body.items.findIndex((item) => item === anchor);
  if (at < 0) return insert(body, block);
  const follows = (item: DraftItem | undefined): boolean =>
    item?.kind === 'block' ? item.start < 0 : item?.above.every(({ text }) => text.trim() !== '') === true;
  while (follows(body.items[at + 1])) at++;
  return insertAt(body, block, at + 1);
}

/** The content of the block at the end of a path of types, made where it is missing. */
export function blockAt(body: DraftBlock, [type, ...rest]: string[], anchor?: DraftItem): DraftBlock {
  if (type === undefined) return body;
  return blockAt(contentOf(blocksOf(body, type)[0] ?? insertBelow(body, new DraftBlock(type), anchor)), rest);
}

/** Renames, converts and moves attributes, with their comments. A new block stands where its first attribute stood. */
export function moveAttributes(resource: ResourceDraft, body: DraftBlock, moves: Moves): void {
  const present = Object.entries(moves).flatMap(([old, move]) => {
    const attribute = attributeOf(body, old);
    return attribute ? [{ attribute, ...moveOf(move) }] : [];
  });
  for (const item of [...body.items]) {
    const blocks = present.find(({ attribute }) => attribute === item)?.to.split('.');
    if (blocks && blocks.length > 1) blockAt(body, blocks.slice(0, 1), item);
  }
  for (const { attribute, to, convert } of present) {
    const path = to.split('.');
    const [name = '', target] = [path.pop(), blockAt(body, path)];
    // Of two spellings of one setting, the later in the table counts.
    if (attributeOf(target, name) !== attribute) remove(target, attributeOf(target, name));
    if (target !== body) insert(target, takeWithOwnComments(body, attribute));
    attribute.name = name;
    const { expression } = attribute;
    if (
      convert &&
      expression.kind === 'literal' &&
      expression.value !== null &&
      convert.value(expression.value) === null
    )
      retire(target, attribute);
    else if (convert) convertAttribute(resource, target, name, convert);
  }
}

/** Moves a resource's own attributes, and has references follow them. */
export function moveSettings(resource: ResourceDraft, moves: Moves): void {
  moveAttributes(resource, resource.block, moves);
  addRenames(resource, renamesFor(moves));
}

export function removeAll(body: DraftBlock, names: readonly string[]): void {
  for (const name of names) retire(body, attributeOf(body, name));
}

/** The expression that an attribute is set from, if it means the same anywhere in the module and the guests agree with it. */
export function inputOf({ block, sites }: ResourceDraft, name: string): string | undefined {
  const attribute = attributeOf(block, name);
  if (!attribute || /[\n@]/.test(attribute.text)) return undefined;
  const isOwn = variablesIn(attribute.expression).some((variable) => variable === 'each' || variable === 'count');
  const isStored = sites.every((site) => !site.instance || site.instance.stored.attributes[name] === site.value(name));
  return !isOwn && isStored ? operand(attribute.text) : undefined;
}

/** For attributes of a device that bpg lacks. */
export function gone(names: readonly string[]): Record<string, Rename> {
  return Object.fromEntries(names.map((name) => [name, { refusal: 'bpg has no such value. Write it out.' }]));
}
