import { textOf } from '../../util/span.ts';
import type { Item } from '../syntax.ts';
import { nameOf } from '../walk.ts';

/** A body's items, and the text that their spans count in. */
interface Side {
  items: Item[];
  text: string;
}

const wordsOf = (item: Item, text: string): string => textOf(item, text).replace(/\s+/g, ' ');
const headOf = (item: Item): string => JSON.stringify(item.kind === 'block' ? [item.type, ...item.labels] : item.name);

/** Tells one `locals` or `terraform` block from another. */
const openingOf = (item: Item): string | undefined =>
  item.kind === 'block' && item.items[0] ? headOf(item) + nameOf(item.items[0]) : undefined;

/** What is left of an argument that was renamed, or of a resource that got another type. */
function restOf(item: Item, text: string): string | undefined {
  if (item.kind === 'attribute') return `= ${textOf(item.expression, text)}`;
  return item.type === 'resource' ? item.labels[1] : undefined;
}

/** The old item that each edited item came from: an equal one, else one of its name, else one that was renamed. */
export function pairItems(old: Side, edited: Side): Map<Item, Item> {
  const pairs = new Map<Item, Item>();
  const taken = new Set<Item>();
  for (const keyOf of [wordsOf, openingOf, headOf, restOf]) {
    const free = new Map<string | undefined, Item[]>();
    for (const item of old.items.filter((each) => !taken.has(each))) {
      const key = keyOf(item, old.text);
      if (key !== undefined) free.set(key, [...(free.get(key) ?? []), item]);
    }
    for (const item of edited.items.filter((each) => !pairs.has(each))) {
      const match = free.get(keyOf(item, edited.text))?.shift();
      if (!match) continue;
      pairs.set(item, match);
      taken.add(match);
    }
  }
  return pairs;
}

/** Nested blocks of one name form a list. These are the names whose old blocks do not lead it, in their old order. */
export function reorderedNames(edited: Item[], pairs: ReadonlyMap<Item, Item>): Set<string> {
  const lastStarts = new Map<string, number>();
  const names = new Set<string>();
  for (const block of edited.filter(({ kind }) => kind === 'block')) {
    const [name, start] = [nameOf(block), pairs.get(block)?.start ?? Infinity];
    if (start < (lastStarts.get(name) ?? 0)) names.add(name);
    lastStarts.set(name, start);
  }
  return names;
}
