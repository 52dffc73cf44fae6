import { attributeOf, isDynamic, iteratorOf } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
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
