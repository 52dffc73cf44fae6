import { oncePer } from '../util/memo.ts';
import type { Attribute, Block, Body, Expression, Item, TemplatePart } from './syntax.ts';

export function attributeOf(body: Body, name: string): Attribute | undefined {
  return body.items.find((item): item is Attribute => item.kind === 'attribute' && item.name === name);
}

export function attributesOf(body: Body): Attribute[] {
  return body.items.filter((item) => item.kind === 'attribute');
}

/** The blocks written directly in a body: all of them, or those of one type. `dynamic` is a type like any other. */
export function blocksOf(body: Body, type?: string): Block[] {
  return body.items.filter((item): item is Block => item.kind === 'block' && (type ?? item.type) === item.type);
}

function expressionsIn(part: TemplatePart): Expression[] {
  switch (part.kind) {
    case 'text':
      return [];
    case 'interpolation':
      return [part.expression];
    case 'if':
      return [part.condition, ...[...part.whenTrue, ...part.whenFalse].flatMap(expressionsIn)];
    case 'for':
      return [part.collection, ...part.body.flatMap(expressionsIn)];
  }
}

/** The expressions directly inside one, in source order. */
export function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'variable':
      return [];
    case 'template':
      return expression.parts.flatMap(expressionsIn);
    case 'traversal':
      return [expression.source, ...expression.steps.flatMap((step) => (step.kind === 'index' ? [step.key] : []))];
    case 'call':
      return expression.arguments;
    case 'tuple':
      return expression.elements;
    case 'object':
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case 'for':
      return [expression.collection, expression.key, expression.value, expression.condition].filter((child) => !!child);
    case 'conditional':
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    case 'binary':
      return [expression.left, expression.right];
    case 'unary':
      return [expression.operand];
    case 'parentheses':
      return [expression.inner];
  }
}

/** Every item of a body, at any depth. */
export function itemsWithin({ items }: Body): Item[] {
  return items.flatMap((item) => (item.kind === 'block' ? [item, ...itemsWithin(item)] : item));
}

/** The expression of every argument in a body, at any depth. */
export function argumentsWithin(body: Body): Expression[] {
  return itemsWithin(body).flatMap((item) => (item.kind === 'attribute' ? item.expression : []));
}

/** The first name of each reference in an expression, once. */
export const variablesIn: (expression: Expression) => string[] = oncePer((expression: Expression) =>
  expression.kind === 'variable' ? [expression.name] : [...new Set(childrenOf(expression).flatMap(variablesIn))],
);

/** What an item sets: `disk` for both `disk` and `dynamic "disk"`. */
export function nameOf(item: Item): string {
  if (item.kind === 'attribute') return item.name;
  return item.type === 'dynamic' ? (item.labels[0] ?? '') : item.type;
}

/** The name of a `dynamic` block's iterator. */
export function iteratorNameOf(dynamic: Block): string {
  const custom = attributeOf(dynamic, 'iterator')?.expression;
  return custom?.kind === 'variable' ? custom.name : (dynamic.labels[0] ?? '');
}
