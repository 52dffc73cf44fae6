import { evaluate, unwrapped } from '../../../hcl/evaluate.ts';
import type { Module } from '../../../hcl/module.ts';
import { ModuleInstance } from '../../../hcl/module-instance.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import { toJson } from '../../../hcl/value.ts';
import { attributeOf, childrenOf } from '../../../hcl/walk.ts';
import type { Json } from '../../../util/json.ts';
import { oncePer } from '../../../util/memo.ts';
import type { Site } from '../site.ts';

const withoutInputs = oncePer(
  ({ root, node, path }: ModuleInstance) => new ModuleInstance({ ...root, inputs: new Map() }, node, path),
);

/** An expression's value for a caller that leaves out every input with a default. Nothing if it is not known. */
export function valueByDefault([site]: Site[], text: string): Json | undefined {
  const module = site?.scope.module;
  return module && toJson(evaluate(parseExpression(text), { ...site.scope, module: withoutInputs(module) }));
}

const isNull = (expression: Expression): boolean => expression.kind === 'literal' && expression.value === null;

function optionalIn(type: Expression): unknown[] {
  const own = (type.kind === 'object' ? type.entries : []).flatMap(({ key, value }) => {
    const isOptional = value.kind === 'call' && value.name === 'optional' && value.arguments.slice(1).every(isNull);
    return isOptional && key.kind === 'literal' ? [key.value] : [];
  });
  return [...own, ...childrenOf(type).flatMap(optionalIn)];
}

/** The attributes, in any variable's type, that are null when left out. */
const optionalAttributes = oncePer(({ variables }: Module) => {
  const types = [...variables.values()].flatMap(({ block }) => attributeOf(block, 'type')?.expression ?? []);
  return new Set(types.flatMap(optionalIn));
});

function providesForNull(written: Expression, module: Module | undefined): boolean {
  const expression = unwrapped(written);
  const inAny = (parts: Expression[]): boolean => parts.some((part) => providesForNull(part, module));
  switch (expression.kind) {
    case 'conditional':
      // A result that the condition tests is not null where it is chosen.
      return [expression.whenTrue, expression.whenFalse].some(isNull);
    case 'call':
      if (expression.name === 'lookup') return inAny(expression.arguments.slice(2));
      return expression.name === 'try' ? inAny(expression.arguments) : expression.name === 'one';
    case 'traversal': {
      const last = expression.steps.at(-1);
      const isMember = expression.steps.length > 1 && last?.kind === 'attribute';
      return isMember && module !== undefined && optionalAttributes(module).has(last.name);
    }
    default:
      return isNull(expression);
  }
}

/** The values that an expression has at these sites and by default, and null if the HCL provides for that. */
export function possibleValues(sites: Site[], text: string): (Json | undefined)[] {
  const byDefault = valueByDefault(sites, text);
  return [
    ...sites.map((site) => site.evaluate(text)),
    ...(byDefault === undefined ? [] : [byDefault]),
    ...(providesForNull(parseExpression(text), sites[0]?.scope.module?.module) ? [null] : []),
  ];
}
