// Which of a guest's values the HCL must say: those that a plan would not have without them.
import { isDeepStrictEqual } from 'node:util';
import type { Release } from '../../providers/releases.ts';
import { convertTo } from '../../providers/schema-fit.ts';
import type { AttributeSchema, BlockSchema } from '../../providers/schema.ts';
import { type AttributePath, dottedPath, isWithin } from '../../util/attribute-path.ts';
import { type Json, type JsonObject, objectsIn } from '../../util/json.ts';
import { isUnset } from '../engine/state/conform.ts';
import type { Field, Fields } from '../engine/values/fields.ts';
import type { Adopter, Ignored } from './adopter.ts';

export type Argument = { name: string; field: Field } & ({ value: Json } | { block: Argument[] });

interface Shape {
  schema: BlockSchema;
  fields: Fields;
  ignored: readonly Ignored[];
  adopter: Adopter;
  release: Release;
}

/** What a reader looks for first. The rest keeps the order of the provider's table. */
const LEADING = 'name hostname node_name target_node vm_id vmid pool_id pool tags id slot interface device'.split(' ');

function rankOf(argument: Argument): number {
  if ('block' in argument) return LEADING.length + 2;
  if (typeof argument.value === 'string' && argument.value.trim().includes('\n')) return LEADING.length + 1;
  return LEADING.includes(argument.name) ? LEADING.indexOf(argument.name) : LEADING.length;
}

function isDefault(value: Json, { type, computed }: AttributeSchema, field: Field): boolean {
  const usual = convertTo(type, field.default ?? null) ?? null;
  if (isUnset(value)) return computed || isUnset(usual);
  return isDeepStrictEqual(value, usual) || (usual !== null && field.same?.(usual, value) === true);
}

export function argumentsOf(values: JsonObject, shape: Shape, above: AttributePath = []): Argument[] {
  const { schema, fields, ignored, adopter, release } = shape;
  const found: Argument[] = [];
  for (const name in values) {
    const [stored = null, attribute, nested] = [values[name], schema.attributes.get(name), schema.blocks.get(name)];
    if (stored === null || (nested && isUnset(stored))) continue;
    const path = [...above, name];
    if (ignored.some((entry) => !entry.isWritten && isWithin(path, entry.path))) continue;
    const dotted = dottedPath(path);
    const field = fields(dotted);
    if (nested) {
      for (const [position, inner] of objectsIn(stored).entries()) {
        const block = argumentsOf(inner, { ...shape, schema: nested }, [...path, position]);
        const filler = block.length === 0 ? Object.entries(adopter.fillerOf?.(dotted, release) ?? {}) : [];
        block.push(...filler.map(([own, value = null]) => ({ name: own, field: {}, value })));
        if (block.length > 0 || !field.keptIfOmitted) found.push({ name, field, block });
      }
    } else if (attribute?.optional || attribute?.required) {
      const typed = convertTo(
        attribute.type,
        attribute.type === 'bool' && typeof stored === 'number' ? stored !== 0 : stored,
      );
      const isNeeded = typed !== undefined && (attribute.required || !isDefault(typed, attribute, field));
      const value = isNeeded ? adopter.written(dotted, typed, values, release) : undefined;
      if (value !== undefined) found.push({ name, field, value });
    }
  }
  return found.sort((one, other) => rankOf(one) - rankOf(other));
}
