import { oncePer } from '../util/memo.ts';
import { asBoolean, asList, asNumber, asString, elementOf, entriesOf, exact, orUnknown } from './convert.ts';
import { areEqual, INVALID, UNKNOWABLE } from './convert.ts';
import { callFunction } from './functions/index.ts';
import { bind, bindingOf, type Scope } from './scope.ts';
import type { BinaryOperator, Expression, ForClause, TemplatePart, TraversalStep } from './syntax.ts';
import { isKnown, UNKNOWN, type Value } from './value.ts';
import { childrenOf } from './walk.ts';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** What Terraform would compute. What it would refuse, and what needs a provider, is `UNKNOWN`. */
export function evaluate(expression: Expression, scope: Scope): Value {
  return orUnknown(() => compute(expression, scope));
}

/** Throws `INVALID` where Terraform reports an error. */
function compute(expression: Expression, scope: Scope): Value {
  if (expression.kind === 'literal' && typeof expression.value !== 'number') return expression.value;
  const cache = isSharedByInstances(expression, scope) ? scope.module?.sharedValues : undefined;
  let value = cache?.get(expression);
  if (value !== undefined) return value;
  try {
    value = computeNode(expression, scope);
  } catch (error) {
    if (error !== UNKNOWABLE) throw error;
    value = UNKNOWN;
  }
  cache?.set(expression, value);
  return value;
}

const namesIn: (expression: Expression) => string[] = oncePer((expression: Expression) =>
  expression.kind === 'variable' ? [expression.name] : [...new Set(childrenOf(expression).flatMap(namesIn))],
);

/** `keys(var.vms)` in a block with many instances is worked out once, not once for each. */
function isSharedByInstances(expression: Expression, scope: Scope): boolean {
  if (!scope.binding) return false;
  const isCostly =
    expression.kind === 'traversal'
      ? expression.steps.some((step) => step.kind === 'splat')
      : ['call', 'for', 'template', 'object', 'tuple'].includes(expression.kind);
  return isCostly && !namesIn(expression).some((name) => bindingOf(scope, name));
}

function computeNode(expression: Expression, scope: Scope): Value {
  switch (expression.kind) {
    case 'literal':
      return exact(asNumber(expression.value));
    case 'parentheses':
      return compute(expression.inner, scope);
    case 'variable': {
      const binding = bindingOf(scope, expression.name);
      return binding ? binding.value : (scope.module?.resolveName(expression.name) ?? UNKNOWN);
    }
    case 'traversal':
      return traverse(compute(expression.source, scope), expression.steps, scope);
    case 'template': {
      const [only] = expression.parts;
      const isWrapper = expression.parts.length === 1 && only?.kind === 'interpolation';
      return isWrapper ? compute(only.expression, scope) : render(expression.parts, scope);
    }
    case 'tuple':
      return expression.elements.map((element) => compute(element, scope));
    case 'object':
      return Object.fromEntries(
        expression.entries.map(({ key, value }) => [asString(compute(key, scope)), compute(value, scope)]),
      );
    case 'for':
      return computeFor(expression, scope);
    case 'conditional':
      return computeConditional(expression, scope);
    case 'unary': {
      const operand = compute(expression.operand, scope);
      return expression.operator === '!' ? !asBoolean(operand) : exact(-asNumber(operand));
    }
    case 'binary':
      return computeBinary(expression, scope);
    case 'call':
      return computeCall(expression, scope);
  }
}

/** `.*` takes only the `.name` and `.0` steps after it, and `[*]` takes them all. */
function splatLength(form: '[*]' | '.*', following: TraversalStep[]): number {
  const isDotted = (step: TraversalStep): boolean =>
    step.kind === 'attribute' || (step.kind === 'index' && step.key.end === step.end);
  const length = form === '.*' ? following.findIndex((step) => !isDotted(step)) : -1;
  return length < 0 ? following.length : length;
}

function traverse(source: Value, steps: TraversalStep[], scope: Scope): Value {
  let value = source;
  for (const [position, step] of steps.entries()) {
    if (value === UNKNOWN) break;
    if (step.kind !== 'splat') {
      value = elementOf(value, step.kind === 'attribute' ? step.name : compute(step.key, scope));
      continue;
    }
    const following = steps.slice(position + 1);
    const applied = following.splice(0, splatLength(step.form, following));
    const elements = Array.isArray(value) ? value : value === null ? [] : [value];
    const results = elements.map((element) => traverse(element, applied, scope));
    return traverse(results, following, scope);
  }
  return value;
}

function iterate({ keyName, valueName, collection }: ForClause, scope: Scope): Scope[] {
  return entriesOf(compute(collection, scope)).map(([key, value]) =>
    bind(keyName === undefined ? scope : bind(scope, keyName, key), valueName, value),
  );
}

function render(parts: TemplatePart[], scope: Scope): string {
  const texts = parts.map((part) => {
    switch (part.kind) {
      case 'text':
        return part.value;
      case 'interpolation':
        return asString(compute(part.expression, scope));
      case 'if':
        return render(asBoolean(compute(part.condition, scope)) ? part.whenTrue : part.whenFalse, scope);
      case 'for':
        return iterate(part, scope)
          .map((inner) => render(part.body, inner))
          .join('');
    }
  });
  return texts.join('');
}

function computeFor(expression: Node<'for'>, scope: Scope): Value {
  const { key, value, condition, groups } = expression;
  const scopes = iterate(expression, scope).filter((inner) => !condition || asBoolean(compute(condition, inner)));
  if (!key) return scopes.map((inner) => compute(value, inner));
  const entries = new Map<string, Value>();
  for (const inner of scopes) {
    const name = asString(compute(key, inner));
    const element = compute(value, inner);
    if (!entries.has(name)) entries.set(name, groups ? [element] : element);
    else if (groups) asList(entries.get(name)).push(element);
    else throw INVALID;
  }
  return Object.fromEntries(entries);
}

function computeConditional({ condition, whenTrue, whenFalse }: Node<'conditional'>, scope: Scope): Value {
  const [taken, other] = asBoolean(compute(condition, scope)) ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const value = compute(taken, scope);
  // Both results get one type.
  const becomesString =
    (typeof value === 'number' || typeof value === 'boolean') &&
    (other.kind === 'template' || typeof evaluate(other, scope) === 'string');
  return becomesString ? asString(value) : value;
}

const ON_NUMBERS: Record<Exclude<BinaryOperator, '&&' | '||' | '==' | '!='>, (a: number, b: number) => Value> = {
  '+': (a, b) => exact(a + b),
  '-': (a, b) => exact(a - b),
  '*': (a, b) => exact(a * b),
  '/': (a, b) => exact(a / b),
  '%': (a, b) => exact(a % b),
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};

function computeBinary({ operator, left, right }: Node<'binary'>, scope: Scope): Value {
  const a = compute(left, scope);
  if (operator === '==' || operator === '!=') return areEqual(a, compute(right, scope)) === (operator === '==');
  if (operator !== '&&' && operator !== '||') return ON_NUMBERS[operator](asNumber(a), asNumber(compute(right, scope)));
  // One known side can settle it.
  const decisive = operator === '||';
  if (a !== UNKNOWN && asBoolean(a) === decisive) return decisive;
  if (asBoolean(compute(right, scope)) === decisive) return decisive;
  return a === UNKNOWN ? UNKNOWN : !decisive;
}

/** The value, or nothing if Terraform would refuse the expression. */
function attempt(expression: Expression, scope: Scope): Value | undefined {
  try {
    const value = compute(expression, scope);
    // An unknown part may yet turn out to be an error, unless the value was only looked up.
    const isLookup = expression.kind === 'traversal' && expression.source.kind === 'variable';
    return isLookup || isKnown(value) ? value : UNKNOWN;
  } catch (error) {
    if (error === INVALID) return undefined;
    throw error;
  }
}

function computeCall(call: Node<'call'>, scope: Scope): Value {
  if (call.name === 'try' || call.name === 'can') {
    for (const argument of call.arguments) {
      const value = attempt(argument, scope);
      if (value !== undefined) return call.name === 'try' || value === UNKNOWN ? value : true;
    }
    if (call.name === 'can') return false;
    throw INVALID;
  }
  const values = call.arguments.map((argument) => compute(argument, scope));
  const expanded = call.expandsLast ? values.slice(0, -1).concat(asList(values.at(-1))) : values;
  return callFunction(call.name, expanded, { files: scope.module?.root.files, evaluate });
}
