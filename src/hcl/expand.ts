import type { AttributePath } from '../util/attribute-path.ts';
import type { Location } from '../util/location.ts';
import { remembered } from '../util/memo.ts';
import { type Declaration, fileOf } from './declaration.ts';
import { evaluateArgument } from './evaluate.ts';
import { locate } from './locate.ts';
import { iterationsOf } from './repetition.ts';
import { bind, type Scope } from './scope.ts';
import type { Attribute, Block } from './syntax.ts';
import { UNKNOWN, type Value, type ValueObject } from './value.ts';
import { attributeOf, blocksOf, iteratorNameOf, nameOf } from './walk.ts';

/** One block as the provider would get it. */
export interface ExpandedBlock {
  /** The block as written, or the `dynamic` block that made it. */
  source: Block;
  scope: Scope;
  /** For a block that `dynamic` made: the iterator's name and key. */
  iterator?: { name: string; key: Value };
  /** Set where `for_each` is unknown. This block then stands for any number of them, none included. */
  unknownCount?: boolean;
  attributes: Map<string, { value: Value; node: Attribute }>;
  blocks: Map<string, ExpandedBlock[]>;
}

const META_ARGUMENTS = new Set(['count', 'for_each', 'provider', 'depends_on']);
const META_BLOCKS = new Set(['lifecycle', 'provisioner', 'connection']);

function expandDynamic(source: Block, scope: Scope): ExpandedBlock[] {
  const [content] = blocksOf(source, 'content');
  const collection = attributeOf(source, 'for_each')?.expression;
  if (!content || !collection) return [];
  const name = iteratorNameOf(source);
  const expandOne = ([key, inner]: [Value, Scope]): ExpandedBlock => ({
    ...expandBlock(content, inner),
    source,
    iterator: { name, key },
  });
  const iterations = iterationsOf(collection, name, scope);
  if (iterations) return iterations.map(expandOne);
  const unknown = bind(scope, name, { key: UNKNOWN, value: UNKNOWN }, { collection, scope });
  return [{ ...expandOne([UNKNOWN, unknown]), unknownCount: true }];
}

/** Evaluates a block and expands its `dynamic` blocks. A resource's meta-arguments, such as `count`, are left out. */
export function expandBlock(block: Block, scope: Scope): ExpandedBlock {
  const expanded: ExpandedBlock = { source: block, scope, attributes: new Map(), blocks: new Map() };
  const isResource = block.labels.length === 2;
  for (const item of block.items) {
    if (item.kind === 'attribute') {
      if (isResource && META_ARGUMENTS.has(item.name)) continue;
      expanded.attributes.set(item.name, { value: evaluateArgument(item.expression, scope), node: item });
    } else if (!isResource || !META_BLOCKS.has(item.type)) {
      const siblings = remembered(expanded.blocks, nameOf(item), (): ExpandedBlock[] => []);
      for (const made of item.type === 'dynamic' ? expandDynamic(item, scope) : [expandBlock(item, scope)])
        siblings.push(made);
    }
  }
  return expanded;
}

/** In the shape of a plan, with blocks as lists of objects. A list of unknown length is `UNKNOWN`. */
export function blockValue({ attributes, blocks }: ExpandedBlock): ValueObject {
  const entries = [...attributes].map(([name, { value }]): [string, Value] => [name, value]);
  for (const [type, list] of blocks) {
    entries.push([type, list.some((block) => block.unknownCount) ? UNKNOWN : list.map(blockValue)]);
  }
  return Object.fromEntries(entries);
}

/** How far a path leads into a block. */
export interface PathParts {
  /** The block itself, and those that the path enters. One with an unknown count stands for all that follow it. */
  blocks: ExpandedBlock[];
  /** The argument of the last block that the path names. */
  attribute?: Attribute;
  /** The steps that are left: into the argument's value, or to something that is not written. */
  rest: AttributePath;
}

export function partsAlong(block: ExpandedBlock, path: AttributePath): PathParts {
  const [name, index] = path;
  if (typeof name !== 'string') return { blocks: [block], rest: path };
  const attribute = block.attributes.get(name)?.node;
  if (attribute) return { blocks: [block], attribute, rest: path.slice(1) };
  const siblings = block.blocks.get(name) ?? [];
  // With no index, the first block is meant.
  const [position, rest] = typeof index === 'number' ? [index, path.slice(2)] : [0, path.slice(1)];
  const nested = siblings.slice(0, position + 1).find((sibling) => sibling.unknownCount) ?? siblings[position];
  if (!nested) return { blocks: [block], rest: path };
  const inner = partsAlong(nested, rest);
  return { ...inner, blocks: [block, ...inner.blocks] };
}

/** The place of the argument or block at `path`, or else of the nearest block around it. */
export function locatePath(declaration: Declaration, block: ExpandedBlock, path: AttributePath): Location {
  const { blocks, attribute } = partsAlong(block, path);
  const item = attribute ?? (blocks.at(-1) ?? block).source;
  return locate(fileOf(declaration, item), item.start);
}
