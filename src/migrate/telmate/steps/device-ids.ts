import { attributeOf, blocksOf, contentOf, insertAt } from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock } from '../../../hcl/edit/draft.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { positionOf } from './positions.ts';

export function lacksIds({ block }: ResourceDraft, type: string): boolean {
  return blocksOf(block, type).some((device) => !attributeOf(contentOf(device), 'id'));
}

/** Gives each block the number that its position gave it. Returns the contents of all. */
export function addIds(vm: ResourceDraft, type: string): DraftBlock[] {
  const blocks = blocksOf(vm.block, type);
  return blocks.map((block) => {
    const content = contentOf(block);
    if (!attributeOf(content, 'id')) insertAt(content, new DraftAttribute('id', positionOf(vm, block, blocks)), 0);
    return content;
  });
}
