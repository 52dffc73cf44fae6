import {
  attributeOf,
  attributesOf,
  blocksOf,
  commentAbove,
  contentOf,
  dynamicBlock,
  insertAt,
  isDynamic,
  iteratorOf,
  take,
} from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { withLoopVariables } from '../../../hcl/edit/dynamic.ts';
import { indentRest } from '../../../hcl/edit/indentation.ts';
import { printItems } from '../../../hcl/edit/print.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { compareSlots } from '../../../pve/volumes.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import type { Step } from '../../engine/route.ts';
import { collectionKindOf } from '../../engine/values/collection-kind.ts';
import { forEachOf, sortBlocks } from './positions.ts';

const REASON = 'The provider lists disks by bus, then by number, as these keys sort.';

/** Each instance's entries, in the order of the HCL. Instances whose slots are not all known are left out. */
function entriesOf(vm: ResourceDraft): { slot: string; block: DraftBlock }[][] {
  return vm.sites.flatMap((site) => {
    const entries = site.children('disk')?.map((entry) => ({ slot: entry.value('slot'), block: entry.declaration }));
    return entries?.every((entry): entry is { slot: string; block: DraftBlock } => typeof entry.slot === 'string')
      ? [entries]
      : [];
  });
}

const isSorted = (entries: { slot: string }[]): boolean =>
  entries.every(({ slot }, at) => at === 0 || compareSlots(entries[at - 1]?.slot ?? '', slot) <= 0);

const numberOf = (slot: string): number => Number(/\d+$/.exec(slot));

/** Whether the provider lists these in the order of their numbers, as 2.x did. */
function isAscending(entries: { slot: string }[]): boolean {
  return isSorted(entries.toSorted((a, b) => numberOf(a.slot) - numberOf(b.slot)));
}

/** Makes a dynamic block go over a map by slot, if its content needs no key but for the slot. */
export function keyBySlot(vm: ResourceDraft, block: DraftBlock): void {
  const [content, iterator, forEach] = [contentOf(block), iteratorOf(block), attributeOf(block, 'for_each')];
  const slot = attributeOf(content, 'slot');
  const usesKey = attributesOf(content).some(
    (other) => other !== slot && withLoopVariables(other.text, iterator, '@', '').includes('@'),
  );
  if (!slot || !forEach || usesKey) return;
  const key = collectionKindOf(vm, forEach.text) === 'list' ? 'position' : 'name';
  forEach.text = `{ for ${key}, entry in ${argument(forEach.text)} : ${withLoopVariables(slot.text, iterator, key, 'entry')} => entry }`;
  slot.text = `${iterator}.key`;
  commentAbove(forEach, REASON);
}

/** The last resort, where blocks interleave: one dynamic block over all their entries, sorted. */
function mergeBlocks(vm: ResourceDraft): void {
  const blocks = blocksOf(vm.block, 'disk');
  const names = [...new Set(blocks.flatMap((block) => attributesOf(contentOf(block)).map(({ name }) => name)))];
  const inAll = (name: string): boolean => blocks.every((block) => attributeOf(contentOf(block), name));
  const lists = blocks.map((block) => {
    for (const attribute of isDynamic(block) ? attributesOf(contentOf(block)) : [])
      attribute.text = withLoopVariables(attribute.text, iteratorOf(block), 'key', 'entry');
    const object = `{\n  ${indentRest(printItems(contentOf(block).items), '  ')}\n}`;
    const comments = block.above.map(({ text }) => text.trim()).filter(Boolean);
    return [
      ...comments,
      isDynamic(block) ? `[for key, entry in ${argument(forEachOf(block))} : ${object}],` : `[${object}],`,
    ].join('\n');
  });
  const sortKey = 'format("%s%02d", regex("^\\\\D+", drive.slot), tonumber(regex("\\\\d+$", drive.slot)))';
  const forEach = `{ for drive in flatten([\n  ${indentRest(lists.join('\n'), '  ')}\n]) : ${sortKey} => drive }`;
  const content = names.map(
    (name) => new DraftAttribute(name, inAll(name) ? `disk.value.${name}` : `try(disk.value.${name}, null)`),
  );
  const merged = insertAt(
    vm.block,
    dynamicBlock('disk', forEach, content),
    vm.block.items.indexOf(blocks[0] as DraftBlock),
  );
  commentAbove(merged, REASON);
  for (const block of blocks) take(vm.block, block);
}

/** Tells references where the entries of the old list now are. */
export function followEntries(vm: ResourceDraft): void {
  const { elements } = vm.renames.get('disk') ?? {};
  const indexes = new Map<number, Set<number>>();
  for (const entries of entriesOf(vm).map((unsorted) => unsorted.sort((a, b) => compareSlots(a.slot, b.slot)))) {
    entries.forEach(({ slot, block }, now) => {
      // A 2.x entry's index was the number of its slot. One of 3.x was in the provider's order already.
      const old = elements
        ? numberOf(slot)
        : entries.slice(0, now).filter((entry) => !vm.added.has(entry.block)).length;
      if (!vm.added.has(block)) indexes.set(old, (indexes.get(old) ?? new Set<number>()).add(now));
    });
  }
  const moved = [...indexes].filter(([old, now]) => now.size === 1 && !now.has(old));
  const hasOthers = blocksOf(vm.block, 'disk').some((block) => vm.added.has(block));
  if (moved.length === 0 && !hasOthers) return;
  const at = new Map(moved.map(([old, now]) => [old, { read: `@.disk[${[...now].join()}]`, elements }]));
  const own = `if ${elements ? 'drive.type == "disk"' : 'drive.type != "ignore"'}`;
  const isReordered = entriesOf(vm).some(
    (entries) => elements && !isAscending(entries.filter(({ block }) => !vm.added.has(block))),
  );
  const byNumber = `values({ for drive in @.disk : format("%02d", tonumber(regex("\\\\d+$", drive.slot))) => drive ${own} })`;
  vm.renames.set('disk', { read: isReordered ? byNumber : `[for drive in @.disk : drive ${own}]`, elements, at });
}

/** Terraform pairs the entries by position, and a refresh sorts them. In any other order, no plan is empty. */
export const diskOrder: Step = {
  id: 'telmate/disk-order',
  migrate(vm) {
    const isDone = (): boolean => entriesOf(vm).every(isSorted);
    for (const block of blocksOf(vm.block, 'disk')) {
      const isInOrder = entriesOf(vm).every((entries) => isSorted(entries.filter((entry) => entry.block === block)));
      if (!isInOrder && attributeOf(contentOf(block), 'slot')?.text !== `${iteratorOf(block)}.key`)
        keyBySlot(vm, block);
    }
    const sorted = entriesOf(vm)
      .flat()
      .sort((a, b) => compareSlots(a.slot, b.slot));
    if (!isDone()) sortBlocks(vm.block, 'disk', (block) => sorted.findIndex((entry) => entry.block === block) >>> 0);
    // Once merged, the entries no longer show which of them are new.
    followEntries(vm);
    if (!isDone()) mergeBlocks(vm);
  },
};
