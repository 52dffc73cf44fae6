import type { Module } from '../../../hcl/module.ts';
import type { Block, Expression } from '../../../hcl/syntax.ts';
import { isObject, isSet } from '../../../hcl/value.ts';
import { attributeOf } from '../../../hcl/walk.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import type { ResourceDraft } from '../resource-draft.ts';

/** A list's keys are positions, and a map's are names. */
export type CollectionKind = 'list' | 'map';

const KIND_OF_CALL = new Map<string, CollectionKind>([
  ...['list', 'tuple', 'tolist', 'concat', 'flatten', 'range', 'compact', 'split', 'values', 'keys', 'slice'].map(
    (name) => [name, 'list'] as const,
  ),
  ...['map', 'object', 'tomap', 'merge', 'zipmap'].map((name) => [name, 'map'] as const),
]);
const MAX_DEPTH = 16;

/** The type of an element or attribute, within a type constraint. */
function typeWithin(type: Expression | undefined, name?: string): Expression | undefined {
  const [inner] = type?.kind === 'call' ? type.arguments : [];
  if (inner?.kind !== 'object') return inner;
  const member = inner.entries.find(({ key }) => key.kind === 'literal' && key.value === name)?.value;
  return member?.kind === 'call' && member.name === 'optional' ? member.arguments[0] : member;
}

/** The declared type of a reference to a variable, also through `each.value`. */
function declaredType(reference: Expression | undefined, module: Module, resource?: Block): Expression | undefined {
  if (reference?.kind !== 'traversal' || reference.source.kind !== 'variable') return undefined;
  const [name = '', ...path] = reference.steps.map((step) => (step.kind === 'attribute' ? step.name : undefined));
  const variable = reference.source.name === 'var' ? module.variables.get(name)?.block : undefined;
  const forEach =
    reference.source.name === 'each' && resource ? attributeOf(resource, 'for_each')?.expression : undefined;
  return path.reduce(
    typeWithin,
    variable ? attributeOf(variable, 'type')?.expression : typeWithin(declaredType(forEach, module)),
  );
}

function writtenKind(
  expression: Expression | undefined,
  module: Module,
  resource: Block,
  depth = 0,
): CollectionKind | undefined {
  const kindOf = (inner: Expression | undefined): CollectionKind | undefined =>
    depth < MAX_DEPTH ? writtenKind(inner, module, resource, depth + 1) : undefined;
  // The empty one in `x == null ? [] : x` says nothing about `x`.
  const either = (options: Expression[]): CollectionKind | undefined => {
    const kinds = new Set(
      options.filter((option) => option.kind !== 'tuple' || option.elements.length > 0).map(kindOf),
    );
    return kinds.size === 1 ? [...kinds][0] : undefined;
  };
  switch (expression?.kind) {
    case 'tuple':
      return 'list';
    case 'object':
      return 'map';
    case 'for':
      return expression.key ? 'map' : 'list';
    case 'parentheses':
      return kindOf(expression.inner);
    case 'conditional':
      return either([expression.whenTrue, expression.whenFalse]);
    case 'call':
      return /^(try|coalesce)$/.test(expression.name)
        ? either(expression.arguments)
        : KIND_OF_CALL.get(expression.name);
    case 'traversal': {
      const [step, ...rest] = expression.steps;
      const isLocal = expression.source.kind === 'variable' && expression.source.name === 'local' && rest.length === 0;
      return kindOf(
        isLocal && step?.kind === 'attribute'
          ? module.locals.get(step.name)?.attribute.expression
          : declaredType(expression, module, resource),
      );
    }
    default:
      return undefined;
  }
}

/** What a `for_each` goes over: by its values or, in a module that nobody calls, by its declared type. A set is neither. */
export function collectionKindOf({ sites, block }: ResourceDraft, text: string): CollectionKind | undefined {
  const values = sites
    .map((site) => site.partialValueOf(text))
    .filter((value) => typeof value === 'object' && value !== null);
  if (values.length > 0)
    return values.every(isObject)
      ? 'map'
      : values.every((value) => Array.isArray(value) && !isSet(value))
        ? 'list'
        : undefined;
  const module = sites[0]?.scope.module?.module;
  return module && writtenKind(parseExpression(text), module, block);
}
