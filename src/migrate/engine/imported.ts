// An import stores only what a refresh reads. Until the first apply, the state lacks how the guest was made, the
// provider's own settings and some devices, and the plan makes up for them with a replacement or a restart.
import { PROVIDERS } from '../../providers/index.ts';
import type { Fields } from '../../providers/fields.ts';
import type { Declared } from '../../providers/refresh.ts';
import type { BlockSchema } from '../../providers/schema.ts';
import { convertTo } from '../../providers/schema-fit.ts';
import { dottedPath } from '../../util/attribute-path.ts';
import { blocksIn, type JsonObject } from '../../util/json.ts';
import type { Instance, ReadBackContext } from './route.ts';

/** Whether a guest was imported, has had no apply since, and can be read whole. */
export const isImported = ({ stored, facts }: Instance): boolean => stored.imported === true && facts !== undefined;

/** PVE knows a guest's number, but nothing else of how it was made. */
const isCreateOnly = (fields: Fields, dotted: string): boolean =>
  (fields.at(dotted) ?? fields.firstIn(dotted))?.role === 'create' && !/^vm_?id$/.test(dotted);

function withOrigin(
  values: JsonObject,
  declared: Declared,
  schema: BlockSchema,
  rules: Pick<ReadBackContext, 'ignores'> & { fields: Fields },
): JsonObject {
  const result = { ...values };
  for (const [name, { type }] of schema.attributes) {
    const path = [...declared.path, name];
    if (!isCreateOnly(rules.fields, dottedPath(path)) || rules.ignores(path)) continue;
    const value = declared.value(name);
    if (value !== undefined) result[name] = convertTo(type, value ?? rules.fields.defaultAt(dottedPath(path)) ?? null);
  }
  for (const [type, nested] of schema.blocks) {
    const path = [...declared.path, type];
    const children = rules.ignores(path) || nested.nesting === 'single' ? [] : (declared.children(type) ?? []);
    if (children.length === 0) continue;
    const childFor = (block: JsonObject, at: number): Declared | undefined =>
      type === 'disk' && block.interface
        ? children.find((child) => child.value('interface') === block.interface)
        : children[at];
    const blocks = isCreateOnly(rules.fields, dottedPath(path)) ? children.map(() => ({})) : blocksIn(values[type]);
    result[type] = blocks.map((block, at) => {
      const child = childFor(block, at);
      return child ? withOrigin(block, child, nested, rules) : block;
    });
  }
  return result;
}

/** An imported guest's state, as if it had been made the way that its HCL says. */
export function asIfCreated(
  { stored }: Instance,
  { declared, schema, target, ignores }: Pick<ReadBackContext, 'declared' | 'schema' | 'target' | 'ignores'>,
): JsonObject {
  const fields = PROVIDERS[target.provider].fields(stored.address.type, target);
  return declared ? withOrigin(stored.attributes, declared, schema, { fields, ignores }) : stored.attributes;
}
