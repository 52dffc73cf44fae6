import { blocksOf, insert } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { BUSES, busOf } from '../../../pve/volumes.ts';

/** The path of a slot's block in the `disks` tree, for references. */
export const treePath = (slot: string): string => `@.disks[0].${busOf(slot)}[0].${slot}[0]`;

function branch(parent: DraftBlock, type: string, order: (type: string) => number): DraftBlock {
  const [existing] = blocksOf(parent, type);
  if (existing) return existing;
  const later = blocksOf(parent).find((sibling) => order(sibling.type) > order(type));
  const block = new DraftBlock(type);
  parent.items.splice(later ? parent.items.indexOf(later) : parent.items.length, 0, block);
  return block;
}

/** Puts a drive's block on its slot in the tree. The comments above it go above the slot. */
export function plantInTree(vm: DraftBlock, slot: string, drive: DraftBlock): void {
  const tree = blocksOf(vm, 'disks')[0] ?? insert(vm, new DraftBlock('disks'));
  const bus = branch(tree, busOf(slot) ?? '', (type) => (BUSES as string[]).indexOf(type));
  const holder = branch(bus, slot, (type) => Number(/\d+$/.exec(type)));
  holder.above.push(...drive.above.splice(0));
  holder.items.push(drive);
}
