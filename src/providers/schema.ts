import { valueAt } from '../util/attribute-path.ts';
import { isJsonObject, type Json } from '../util/json.ts';
import { oncePer } from '../util/memo.ts';
import type { Release } from './releases.ts';

export interface AttributeSchema {
  /** In Terraform's notation: `"string"`, `["list", "number"]`. */
  type: Json;
  required: boolean;
  optional: boolean;
  computed: boolean;
  sensitive: boolean;
  deprecated: boolean;
}

export interface BlockSchema {
  attributes: Map<string, AttributeSchema>;
  blocks: Map<string, NestedBlockSchema>;
}

export interface NestedBlockSchema extends BlockSchema {
  nesting: 'single' | 'list' | 'set';
  maxItems?: number;
}

export interface ProviderSchema {
  provider: BlockSchema;
  resources: Map<string, BlockSchema>;
  /** The name of every resource type. */
  types: string[];
}

/** What scripts/derive-schemas.js writes. A block names its shape by index, and shapes come before their users. */
export interface CompactSchema {
  provider: number;
  resources: Record<string, number>;
  shapes: Record<string, [Json, string] | ({ shape: number } & Pick<NestedBlockSchema, 'nesting' | 'maxItems'>)>[];
}

function expand({ provider, resources, shapes }: CompactSchema): ProviderSchema {
  const expanded: BlockSchema[] = [];
  const shapeAt = (index: number): BlockSchema => expanded[index] as BlockSchema;
  for (const shape of shapes) {
    const block: BlockSchema = { attributes: new Map(), blocks: new Map() };
    for (const [name, entry] of Object.entries(shape)) {
      if (Array.isArray(entry)) block.attributes.set(name, expandAttribute(...entry));
      else block.blocks.set(name, { ...shapeAt(entry.shape), nesting: entry.nesting, maxItems: entry.maxItems });
    }
    expanded.push(block);
  }
  const byType = new Map(Object.entries(resources).map(([type, index]) => [type, shapeAt(index)]));
  return { provider: shapeAt(provider), resources: byType, types: Object.keys(resources) };
}

function expandAttribute(type: Json, flags: string): AttributeSchema {
  return {
    type,
    required: flags.includes('required'),
    optional: flags.includes('optional'),
    computed: flags.includes('computed'),
    sensitive: flags.includes('sensitive'),
    deprecated: flags.includes('deprecated'),
  };
}

/** Unlike an import, this loads one file when it is needed, and lets rules stay synchronous. */
export function loadCompactSchema({ provider, version }: Release): CompactSchema {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require(`./${provider}/schemas/${version}.json`) as CompactSchema;
}

const expanded = oncePer(expand);

/** The schema of a recorded release. */
export const loadSchema = (release: Release): ProviderSchema => expanded(loadCompactSchema(release));

/** A resource's schema as HCL is written for it: Terraform lets blocks stand for a list of objects, such as bpg's NICs. */
export const withAttributesAsBlocks = oncePer((schema: BlockSchema): BlockSchema => {
  const result = { attributes: new Map(schema.attributes), blocks: new Map(schema.blocks) };
  for (const [name, { type, optional }] of result.attributes) {
    const members = optional && valueAt(type, [1, 0]) === 'object' ? valueAt(type, [1, 1]) : undefined;
    if (!isJsonObject(members)) continue;
    const attributes = Object.entries(members).map(
      ([key, inner = null]) => [key, expandAttribute(inner, 'optional')] as const,
    );
    result.attributes.delete(name);
    result.blocks.set(name, { attributes: new Map(attributes), blocks: new Map(), nesting: 'list' });
  }
  return result;
});
