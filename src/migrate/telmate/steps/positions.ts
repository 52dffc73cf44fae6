import { attributeOf, isDynamic, iteratorOf } from '../../../hcl/edit/body.ts';
import type { DraftBlock } from '../../../hcl/edit/draft.ts';
import { argument } from '../../../hcl/edit/source-text.ts';
import { isSet } from '../../../hcl/value.ts';
import type { ResourceDraft } from '../../resource-draft.ts';

export const forEachOf = (block: DraftBlock): string => attributeOf(block, 'for_each')?.text ?? '[]';

/** Whether a dynamic block goes over a list, whose keys are positions. Those of a map or a set are names. */
export function iteratesList({ sites }: ResourceDraft, block: DraftBlock): boolean {
  const collections = sites.map((site) => site.partialValueOf(forEachOf(block)));
  return collections.length > 0 && collections.every((value) => Array.isArray(value) && !isSet(value));
}

/** The number of blocks before one, as a sum: `['1', 'length(var.disks)']`. */
export function offsetOf(block: DraftBlock, siblings: DraftBlock[]): string[] {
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
  const own = iteratesList(vm, block) ? key : `index([for key, _ in ${argument(forEachOf(block))} : key], ${key})`;
  return [...(isDynamic(block) ? [own] : []), ...offsetOf(block, siblings)].join(' + ') || '0';
}
