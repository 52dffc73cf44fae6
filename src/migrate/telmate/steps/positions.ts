import {
  attributeOf,
  isDynamic,
  iteratorOf,
  blocksOf,
  contentOf,
  contentsAt,
  insertAt,
  take,
} from '../../../hcl/edit/body.ts';
import { type DraftBlock, DraftAttribute } from '../../../hcl/edit/draft.ts';
import { argument, piecesOf, templateText } from '../../../hcl/edit/source-text.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { collectionKindOf } from '../../engine/values/collection-kind.ts';

export const forEachOf = (block: DraftBlock): string => attributeOf(block, 'for_each')?.text ?? '[]';

/** The number of blocks before one, as a sum: `['1', 'length(var.disks)']`. */
function offsetOf(block: DraftBlock, siblings: DraftBlock[]): string[] {
  const earlier = siblings.slice(0, siblings.indexOf(block));
  const fixed = earlier.filter((other) => !isDynamic(other)).length;
  return [
    ...earlier.filter(isDynamic).map((other) => `length(${argument(forEachOf(other))})`),
    ...(fixed > 0 ? [String(fixed)] : []),
  ];
}

/** An expression for a block's position among those of its type. 2.x numbered devices by that. */
export function positionOf(vm: ResourceDraft, block: DraftBlock, siblings: DraftBlock[]): string {
  const key = `${iteratorOf(block)}.key`;
  const collection = argument(forEachOf(block));
  const kind = collectionKindOf(vm, forEachOf(block));
  const own =
    kind === 'list' ? key : `index(${kind ? `keys(${collection})` : `[for key, _ in ${collection} : key]`}, ${key})`;
  return [...(isDynamic(block) ? [own] : []), ...offsetOf(block, siblings)].join(' + ') || '0';
}

/** The slot that 2.x gave a `disk` block: its bus, at its position in the list, whatever its `slot` said. */
export function slotText(bus: string, position: string): string {
  return templateText([...piecesOf(bus), /^\d+$/.test(position) ? position : { expression: position }]);
}

export function lacksIds({ block }: ResourceDraft, type: string): boolean {
  return contentsAt(block, [type]).some((device) => !attributeOf(device, 'id'));
}

/** Gives each block the number that its position gave it. Returns the contents of all. */
export function addIds(vm: ResourceDraft, type: string): DraftBlock[] {
  return blocksOf(vm.block, type).map((block, _, blocks) => {
    const content = contentOf(block);
    if (!attributeOf(content, 'id')) insertAt(content, new DraftAttribute('id', positionOf(vm, block, blocks)), 0);
    return content;
  });
}

/** Puts the blocks of one type in the order of their ranks, in the places that they have between them. */
export function sortBlocks(body: DraftBlock, type: string, rank: (block: DraftBlock) => number): void {
  for (const [at, block] of blocksOf(body, type)
    .sort((a, b) => rank(a) - rank(b))
    .entries()) {
    const occupant = blocksOf(body, type)[at];
    if (occupant && occupant !== block) insertAt(body, take(body, block), body.items.indexOf(occupant));
  }
}
