import type { Block, Item, SourceFile } from './syntax.ts';
import { blocksOf, itemsWithin, nameOf } from './walk.ts';

/** A block in its file. */
export interface Placed {
  file: SourceFile;
  block: Block;
}

/** A resource, variable, output or module call. With overrides, `block` is their merge: see `fileOf`. */
export interface Declaration extends Placed {
  /** As it is written: the block itself, then those in override files. */
  written: Placed[];
}

/** https://developer.hashicorp.com/terraform/language/files/override */
export function mergeBlocks(base: Block, override: Block): Block {
  const replaced = new Set(override.items.map(nameOf));
  const [lifecycle] = blocksOf(base, 'lifecycle');
  const added = override.items.map((item) =>
    lifecycle && item.kind === 'block' && item.type === 'lifecycle' ? mergeBlocks(lifecycle, item) : item,
  );
  return { ...base, items: [...base.items.filter((item) => !replaced.has(nameOf(item))), ...added] };
}

/** The file that an item of a declaration's block is written in, and that its span refers to. */
export function fileOf({ file, written }: Declaration, item: Item): SourceFile {
  return written.slice(1).find(({ block }) => itemsWithin(block).includes(item))?.file ?? file;
}
