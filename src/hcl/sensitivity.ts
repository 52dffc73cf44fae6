import { oncePer } from '../util/memo.ts';
import { evaluate } from './evaluate.ts';
import { resourceKey } from './module.ts';
import { type ModuleInstance, stepOf } from './module-instance.ts';
import { type Binding, bindingOf, type Scope } from './scope.ts';
import { constantOf } from './settings.ts';
import type { Block, Expression, TraversalStep } from './syntax.ts';
import { isObject, UNKNOWN, type Value } from './value.ts';
import { attributeOf, attributesOf, childrenOf } from './walk.ts';

/** The part of a value that is asked about. A step that is not a known key stands for every element. */
type Part = Value[];

/**
 * Whether a value comes from a sensitive variable or output, or from `sensitive()`. It follows keys into written objects and
 * lists. Through a function or a `for`, one sensitive input makes the whole result sensitive. What a provider marks is not seen.
 */
export function isSensitive(expression: Expression, scope: Scope): boolean {
  return reaches(expression, scope, []);
}

function reaches(expression: Expression, scope: Scope, part: Part): boolean {
  const [key, ...rest] = part;
  switch (expression.kind) {
    case 'variable': {
      const binding = bindingOf(scope, expression.name);
      if (binding) return reachesThroughIterator(binding, part);
      return scope.module !== undefined && reachesThroughName(scope.module, [expression.name, ...part]);
    }
    case 'traversal': {
      const [source, ...keys] = childrenOf(expression);
      const steps = expression.steps.map((step) => keyOf(step, scope));
      return keys.some((each) => isSensitive(each, scope)) || (!!source && reaches(source, scope, [...steps, ...part]));
    }
    case 'parentheses':
      return reaches(expression.inner, scope, part);
    case 'object':
    case 'tuple': {
      const member =
        typeof key === 'string' || typeof key === 'number' ? membersOf(expression).get(String(key)) : undefined;
      if (member) return reaches(member, scope, rest);
      return childrenOf(expression).some((child) => reaches(child, scope, rest));
    }
    case 'call':
      if (expression.name === 'sensitive' || expression.name === 'nonsensitive') return expression.name === 'sensitive';
  }
  return childrenOf(expression).some((child) => isSensitive(child, scope));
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

function reachesThroughIterator({ origin, value }: Binding, [field, ...rest]: Part): boolean {
  if (!origin || !isObject(value) || field === 'key') return false;
  return reaches(origin.collection, origin.scope, [value.key ?? UNKNOWN, ...rest]);
}

const answersOf = oncePer<ModuleInstance, Map<string, boolean>>(() => new Map());

/** Remembered, which also ends a cycle of references. */
function reachesThroughName(owner: ModuleInstance, reference: Part): boolean {
  const known = answersOf(owner);
  // Cutting a long path short only widens the question.
  const asked = reference.slice(0, 16);
  const id = JSON.stringify(asked);
  if (!known.has(id)) known.set(id, false).set(id, followReference(owner, asked));
  return known.get(id) === true;
}

function reachesArgument(block: Block, name: Value | undefined, scope: Scope, part: Part): boolean {
  const attributes = typeof name === 'string' ? [attributeOf(block, name)] : attributesOf(block);
  return attributes.some((attribute) => attribute && reaches(attribute.expression, scope, part));
}

function followReference(owner: ModuleInstance, reference: Part): boolean {
  const [root, name, ...part] = reference[0] === 'data' ? reference.slice(1) : reference;
  if (typeof root !== 'string' || typeof name !== 'string') return false;
  const { variables, locals, calls, resources } = owner.module;
  if (root === 'var') {
    const variable = variables.get(name);
    if (variable && constantOf(variable.block, 'sensitive') === true) return true;
    return !!owner.caller && reachesArgument(owner.caller.block, name, owner.caller.scope, part);
  }
  if (root === 'local') {
    const local = locals.get(name);
    return !!local && reaches(local.attribute.expression, owner.scope, part);
  }
  const mode = reference[0] === 'data' ? 'data' : 'managed';
  const declaration = root === 'module' ? calls.get(name) : resources.get(resourceKey({ mode, type: root, name }));
  if (!declaration) return false;
  const repetition = owner.repetitionOf(declaration);
  const given = repetition.form === 'single' ? undefined : part.shift();
  const key = typeof given === 'string' || typeof given === 'number' ? given : undefined;
  const [field, ...rest] = part;
  if (root !== 'module') return reachesArgument(declaration.block, field, repetition.scopeOf(key), rest);
  const child = owner.child(stepOf(name, key));
  return [...(child?.module.outputs ?? [])].some(
    ([output, { block }]) =>
      (typeof field !== 'string' || field === output) &&
      (constantOf(block, 'sensitive') === true || reachesArgument(block, 'value', child?.scope ?? {}, rest)),
  );
}
