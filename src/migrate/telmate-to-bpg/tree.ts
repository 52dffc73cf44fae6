import {
  attributesOf,
  blocksOf,
  contentOf,
  insertAt,
  isDynamic,
  iteratorOf,
  remove,
  typeOf,
} from '../../hcl/edit/body.ts';
import { DraftBlock } from '../../hcl/edit/draft.ts';
import { makeDynamic, withLoopVariables } from '../../hcl/edit/dynamic.ts';
import { argument } from '../../hcl/edit/source-text.ts';
import { forEachOf } from '../telmate/steps/positions.ts';

/** The blocks at the ends of a tree's branches, each with the blocks above it. */
function branchesOf(block: DraftBlock, depth: number): DraftBlock[][] {
  if (depth === 0) return [[block]];
  return blocksOf(contentOf(block)).flatMap((child) => branchesOf(child, depth - 1).map((rest) => [block, ...rest]));
}

/** Repeats a block as the dynamic blocks around it did. */
function repeatLike(block: DraftBlock, loops: DraftBlock[]): void {
  const [first, second] = loops;
  if (!first) return;
  if (!second) return makeDynamic(block, forEachOf(first), iteratorOf(first));
  const names = loops.map(iteratorOf);
  const respell = (text: string, prefix: string): string =>
    names.reduce((result, name) => withLoopVariables(result, name, `${prefix}${name}_key`, prefix + name), text);
  const entry = `{ ${names.map((name) => `${name} = ${name}, ${name}_key = ${name}_key`).join(', ')} }`;
  const nested = loops.reduceRight(
    (inner, loop) =>
      `[for ${iteratorOf(loop)}_key, ${iteratorOf(loop)} in ${argument(respell(forEachOf(loop), ''))} : ${inner}]`,
    entry,
  );
  for (const attribute of attributesOf(block)) attribute.text = respell(attribute.text, 'entry.value.');
  makeDynamic(block, `flatten(${nested})`, 'entry');
}

/**
 * Replaces a tree such as `disks` by a list of blocks of one type, one for each leaf `depth` levels down.
 * `describe` gets each with the types that led to it, so that it can say in attributes what those said.
 */
export function flattenTree(
  body: DraftBlock,
  tree: { type: string; depth: number },
  type: string,
  describe: (block: DraftBlock, path: string[]) => void,
): void {
  for (const root of blocksOf(body, tree.type)) {
    const branches = branchesOf(root, tree.depth);
    // What was said of the whole tree is seldom meant for a CD or cloud-init drive.
    const main = branches.find((branch) => typeOf(branch.at(-1) ?? root) === type) ?? branches[0];
    for (const branch of branches) {
      const leaf = contentOf(branch.at(-1) ?? root);
      const block = Object.assign(new DraftBlock(type, leaf.items.splice(0)), { closing: leaf.closing.splice(0) });
      for (const level of branch === main ? branch : branch.slice(1)) {
        const comments = [...level.above.splice(0), { text: level.opening }].filter(({ text }) => text.trim());
        block.above.push(...comments.map(({ text }) => ({ text })));
        level.opening = '';
      }
      describe(block, branch.map(typeOf));
      repeatLike(block, branch.filter(isDynamic));
      insertAt(body, block, body.items.indexOf(root));
    }
    remove(body, root);
  }
}
