import { oncePer } from '../util/memo.ts';
import { evaluate } from './evaluate.ts';
import { resourceKey } from './module.ts';
import { type ModuleInstance, stepOf } from './module-instance.ts';
import { type Binding, bindingOf, type Scope } from './scope.ts';
import type { Block, Expression, TraversalStep } from './syntax.ts';
import { isObject, UNKNOWN, type Value } from './value.ts';
import { attributeOf, attributesOf, childrenOf } from './walk.ts';

/** The part of a value that is asked about. A step that is not a known key stands for every element. */
type Part = Value[];

/** Something that a value may come from. */
export interface Source {
  /** Whether a call of this function is the source, or hides it. Nothing, if its arguments decide. */
  isCall(name: string): boolean | undefined;
  /** Whether the block of a variable or an output is the source. */
  isDeclaration(block: Block): boolean;
  /** Whether it passes through the arguments of a resource to its attributes. */
  passesResources: boolean;
  /** Whether a resource keeps a value of its own, whatever its argument says. */
  isKept?: (resource: Block, argument: Value | undefined) => boolean;
}

/**
 * Whether a value comes from a source. It follows keys into written objects and lists. Through a function or a `for`,
 * one input that does is enough.
 */
export function comesFrom(source: Source, expression: Expression, scope: Scope): boolean {
  return reaches(source, expression, scope, []);
}

function reaches(source: Source, expression: Expression, scope: Scope, part: Part): boolean {
  const [key, ...rest] = part;
  switch (expression.kind) {
    case 'variable': {
      const binding = bindingOf(scope, expression.name);
      if (binding) return reachesThroughIterator(source, binding, part);
      return scope.module !== undefined && reachesThroughName(source, scope.module, [expression.name, ...part]);
    }
    case 'traversal': {
      const [start, ...keys] = childrenOf(expression);
      const steps = expression.steps.map((step) => keyOf(step, scope));
      return (
        keys.some((each) => comesFrom(source, each, scope)) ||
        (!!start && reaches(source, start, scope, [...steps, ...part]))
      );
    }
    case 'parentheses':
      return reaches(source, expression.inner, scope, part);
    case 'object':
    case 'tuple': {
      const member =
        typeof key === 'string' || typeof key === 'number' ? membersOf(expression).get(String(key)) : undefined;
      if (member) return reaches(source, member, scope, rest);
      return childrenOf(expression).some((child) => reaches(source, child, scope, rest));
    }
    case 'call': {
      const answer = source.isCall(expression.name);
      if (answer !== undefined) return answer;
    }
  }
  return childrenOf(expression).some((child) => comesFrom(source, child, scope));
}

function keyOf(step: TraversalStep, scope: Scope): Value {
  if (step.kind === 'attribute') return step.name;
  return step.kind === 'index' ? evaluate(step.key, scope) : UNKNOWN;
}

const membersOf = oncePer((collection: Extract<Expression, { kind: 'object' | 'tuple' }>): Map<string, Expression> => {
  if (collection.kind === 'tuple')
    return new Map(collection.elements.map((element, index) => [String(index), element]));
  return new Map(
    collection.entries.flatMap(({ key, value }) => (key.kind === 'literal' ? [[String(key.value), value]] : [])),
  );
});

function reachesThroughIterator(source: Source, { origin, value }: Binding, [field, ...rest]: Part): boolean {
  if (!origin || !isObject(value) || field === 'key') return false;
  return reaches(source, origin.collection, origin.scope, [value.key ?? UNKNOWN, ...rest]);
}

const answersOf = oncePer<Source, (owner: ModuleInstance) => Map<string, boolean>>(() => oncePer(() => new Map()));

/** Remembered, which also ends a cycle of references. */
function reachesThroughName(source: Source, owner: ModuleInstance, reference: Part): boolean {
  const known = answersOf(source)(owner);
  // Cutting a long path short only widens the question.
  const asked = reference.slice(0, 16);
  const id = JSON.stringify(asked);
  if (!known.has(id)) known.set(id, false).set(id, followReference(source, owner, asked));
  return known.get(id) === true;
}

function reachesArgument(source: Source, block: Block, name: Value | undefined, scope: Scope, part: Part): boolean {
  const attributes = typeof name === 'string' ? [attributeOf(block, name)] : attributesOf(block);
  return attributes.some((attribute) => attribute && reaches(source, attribute.expression, scope, part));
}

function followReference(source: Source, owner: ModuleInstance, reference: Part): boolean {
  const [root, name, ...part] = reference[0] === 'data' ? reference.slice(1) : reference;
  if (typeof root !== 'string' || typeof name !== 'string') return false;
  const { variables, locals, calls, resources } = owner.module;
  if (root === 'var') {
    const variable = variables.get(name);
    if (variable && source.isDeclaration(variable.block)) return true;
    return !!owner.caller && reachesArgument(source, owner.caller.block, name, owner.caller.scope, part);
  }
  if (root === 'local') {
    const local = locals.get(name);
    return !!local && reaches(source, local.attribute.expression, owner.scope, part);
  }
  const mode = reference[0] === 'data' ? 'data' : 'managed';
  const declaration = root === 'module' ? calls.get(name) : resources.get(resourceKey({ mode, type: root, name }));
  if (!declaration || (root !== 'module' && !source.passesResources)) return false;
  const repetition = owner.repetitionOf(declaration);
  const given = repetition.form === 'single' ? undefined : part.shift();
  const key = typeof given === 'string' || typeof given === 'number' ? given : undefined;
  const [field, ...rest] = part;
  if (root !== 'module' && source.isKept?.(declaration.block, field)) return false;
  if (root !== 'module') return reachesArgument(source, declaration.block, field, repetition.scopeOf(key), rest);
  const child = owner.child(stepOf(name, key));
  return [...(child?.module.outputs ?? [])].some(
    ([output, { block }]) =>
      (typeof field !== 'string' || field === output) &&
      (source.isDeclaration(block) || reachesArgument(source, block, 'value', child?.scope ?? {}, rest)),
  );
}
