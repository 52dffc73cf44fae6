import type { AttributePath } from '../util/attribute-path.ts';
import { stringIn } from '../util/json.ts';
import { evaluate } from './evaluate.ts';
import { blocksIn, type Module, type Resource } from './module.ts';
import type { Attribute, Block, Body, Expression, SourceFile } from './syntax.ts';
import { isObject, type Value, type ValueObject } from './value.ts';
import { attributeOf, attributesOf, blocksOf } from './walk.ts';

/** An entry of `required_providers`. */
export interface RequiredProvider {
  name: string;
  source?: string;
  constraint?: string;
  file: SourceFile;
  attribute: Attribute;
}

export interface IgnoredPath {
  path: AttributePath;
  expression: Expression;
}

/** An argument that takes no references, such as a module's `source`. */
export function constantOf(body: Body, name: string): Value | undefined {
  const attribute = attributeOf(body, name);
  return attribute && evaluate(attribute.expression, {});
}

/** Entries in override files come last. */
export function requiredProviders(module: Module): RequiredProvider[] {
  return blocksIn(module, 'terraform').flatMap(({ file, block }) =>
    blocksOf(block, 'required_providers')
      .flatMap(attributesOf)
      .map((attribute) => {
        const value = evaluate(attribute.expression, {});
        const { source, version }: ValueObject = isObject(value) ? value : { version: value };
        return { name: attribute.name, source: stringIn(source), constraint: stringIn(version), file, attribute };
      }),
  );
}

/** The name under which `required_providers` lists a resource's provider. */
export function providerNameOf({ block, type }: Resource): string {
  const chosen = attributeOf(block, 'provider');
  return String((chosen && pathOf(chosen.expression)?.[0]) ?? type.split('_')[0]);
}

/** `disk[0].size` as a path, also in the quotes of Terraform 0.11. */
export function pathOf(expression: Expression): AttributePath | undefined {
  if (expression.kind === 'variable') return [expression.name];
  if (expression.kind === 'literal') {
    const steps = stringIn(expression.value)?.match(/[^.[\]"]+/g);
    return steps?.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  }
  if (expression.kind !== 'traversal' || expression.source.kind !== 'variable') return undefined;
  const steps = expression.steps.map((step) => {
    if (step.kind === 'attribute') return step.name;
    return step.kind === 'index' ? evaluate(step.key, {}) : null;
  });
  const isStatic = steps.every((step) => typeof step === 'string' || typeof step === 'number');
  return isStatic ? [expression.source.name, ...steps] : undefined;
}

/** Each entry of `ignore_changes` with its syntax. `all` is the empty path. */
export function ignoredPaths(resource: Block): IgnoredPath[] {
  const [lifecycle] = blocksOf(resource, 'lifecycle');
  const list = lifecycle && attributeOf(lifecycle, 'ignore_changes')?.expression;
  if (list?.kind !== 'tuple') return list && pathOf(list)?.[0] === 'all' ? [{ path: [], expression: list }] : [];
  return list.elements.flatMap((expression) => {
    const path = pathOf(expression);
    return path ? [{ path: path[0] === '*' ? [] : path, expression }] : [];
  });
}
