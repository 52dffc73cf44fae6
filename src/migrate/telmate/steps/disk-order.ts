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
import { indentRest } from '../../../hcl/edit/indentation.ts';
import { printItems } from '../../../hcl/edit/print.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { compareSlots } from '../../../proxmox/pve/volumes.ts';
import type { Json } from '../../../util/json.ts';
import type { Rename } from '../../references/renames.ts';
import type { ResourceDraft } from '../../resource-draft.ts';
import type { Step } from '../../route.ts';
import { forEachOf, iteratesList } from './positions.ts';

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

/** Spells `disk.key` and `disk.value` as the variables of a `for`. */
function withLoopVariables(text: string, iterator: string, key: string, value: string): string {
  return text.replace(new RegExp(`(?<![\\w.])${iterator}\\.(key|value)\\b`, 'g'), (_, part) =>
    part === 'key' ? key : value,
  );
}

/** Makes a dynamic block go over a map by slot, if its content needs no key but for the slot. */
function keyBySlot(vm: ResourceDraft, block: DraftBlock): void {
  const [content, iterator, forEach] = [contentOf(block), iteratorOf(block), attributeOf(block, 'for_each')];
  const slot = attributeOf(content, 'slot');
  const usesKey = attributesOf(content).some(
    (other) => other !== slot && withLoopVariables(other.text, iterator, '@', '').includes('@'),
  );
  if (!slot || !forEach || usesKey) return;
  const key = iteratesList(vm, block) ? 'position' : 'name';
  forEach.text = `{ for ${key}, entry in ${argument(forEach.text)} : ${withLoopVariables(slot.text, iterator, key, 'entry')} => entry }`;
  slot.text = `${iterator}.key`;
  commentAbove(forEach, REASON);
}

/** Puts whole blocks in the order of their first slots. */
function sortBlocks(vm: ResourceDraft): void {
  const blocks = blocksOf(vm.block, 'disk');
  const entries = entriesOf(vm)
    .flat()
    .sort((a, b) => compareSlots(a.slot, b.slot));
  const rank = (block: DraftBlock): number => entries.findIndex((entry) => entry.block === block) >>> 0;
  const sorted = blocks.toSorted((a, b) => rank(a) - rank(b));
  sorted.forEach((block, at) => {
    const occupant = blocksOf(vm.block, 'disk')[at];
    if (occupant && occupant !== block) insertAt(vm.block, take(vm.block, block), vm.block.items.indexOf(occupant));
  });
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

/** Where the entries that the old list had now are. */
function listRename(vm: ResourceDraft, oldSlots: ((Json | undefined)[] | undefined)[]): Rename | undefined {
  const indexes = new Map<number, Set<number>>();
  vm.sites.forEach((site, at) => {
    const slots = site.children('disk')?.map((entry) => entry.value('slot')) ?? [];
    oldSlots[at]?.forEach((slot, index) =>
      indexes.set(index, (indexes.get(index) ?? new Set()).add(slots.indexOf(slot))),
    );
  });
  const { elements } = vm.renames.get('disk') ?? {};
  if ([...indexes].every(([index, now]) => now.size === 1 && now.has(index)) && vm.added.size === 0) return undefined;
  const at = new Map(
    [...indexes].flatMap(([index, now]) =>
      now.size === 1 ? [[index, { read: `@.disk[${[...now].join()}]`, elements }] as const] : [],
    ),
  );
  const hasOthers = blocksOf(vm.block, 'disk').some((block) => vm.added.has(block));
  return { read: hasOthers ? '[for drive in @.disk : drive if drive.type == "disk"]' : undefined, elements, at };
}

/** Terraform pairs the entries by position, and a refresh sorts them. In any other order, no plan is empty. */
export const diskOrder: Step = {
  id: 'telmate/disk-order',
  migrate(vm) {
    if (blocksOf(vm.block, 'disk').length === 0) return;
    const oldSlots = vm.sites.map((site) =>
      site
        .children('disk')
        ?.filter(({ declaration }) => !vm.added.has(declaration))
        .map((entry) => entry.value('slot')),
    );
    const isDone = (): boolean => entriesOf(vm).every(isSorted);
    for (const block of blocksOf(vm.block, 'disk')) {
      if (!entriesOf(vm).every((entries) => isSorted(entries.filter((entry) => entry.block === block))))
        keyBySlot(vm, block);
    }
    if (!isDone()) sortBlocks(vm);
    if (!isDone()) mergeBlocks(vm);
    const rename = listRename(vm, oldSlots);
    if (rename) vm.renames.set('disk', rename);
  },
};
