import { remembered } from '../util/memo.ts';
import { calculate, compareNumbers, negate, remainder } from './arithmetic.ts';
import { asBoolean, asList, asNumeric, asString, composed, elementOf, entriesOf } from './convert.ts';
import { areEqual } from './equality.ts';
import { INVALID, mayFail, required, UNKNOWABLE, unlessInvalid, withDoubt } from './failure.ts';
import { callFunction } from './functions/index.ts';
import { bind, bindingOf, type Scope, within } from './scope.ts';
import { settle, settleArgument } from './settle.ts';
import type { Expression, ForClause, TemplatePart, TraversalStep } from './syntax.ts';
import { convert } from './type-conversion.ts';
import { ANY, attributeType, BOOL, collectionType, elementType, NUMBER, objectType, STRING } from './types.ts';
import { tupleType, type Type, unify, UNSURE } from './types.ts';
import { declaredTypeOf, isNull, typed, typeOf, UNKNOWN, type Value } from './value.ts';
import { variablesIn } from './walk.ts';
import { spend, spendOnText } from './work.ts';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** Catching takes as long as this many other steps. */
const THROW_STEPS = 30;

function evaluating(finish: (value: Value) => Value): (expression: Expression, scope: Scope) => Value {
  return (expression, scope) => {
    const value = within(scope, expression, () => finish(compute(expression, scope)));
    return value === undefined ? UNKNOWN : value;
  };
}

/** What Terraform would compute. What it would refuse, and what needs a provider, is `UNKNOWN`. */
export const evaluate = evaluating(settle);

/** For a resource's argument, where it does not matter whether a number has become a string on the way. */
export const evaluateArgument = evaluating(settleArgument);

/** For a value that other expressions will use. It keeps the types of its nulls, and all else that is `Special`. */
export const evaluateTyped = evaluating((value) => value);

/** Throws `INVALID` where Terraform reports an error. */
function compute(expression: Expression, scope: Scope): Value {
  spend(1);
  const cache = isSharedByInstances(expression, scope) ? scope.module?.sharedValues : undefined;
  if (!cache) return computeOrUnknown(expression, scope);
  const [value, isDoubtful] = remembered(cache, expression, () => withDoubt(() => computeOrUnknown(expression, scope)));
  if (isDoubtful) mayFail();
  return value;
}

function computeOrUnknown(expression: Expression, scope: Scope): Value {
  try {
    const value = computeNode(expression, scope);
    if (value !== UNKNOWN) return value;
  } catch (error) {
    if (error !== UNKNOWABLE) throw error;
    spend(THROW_STEPS);
  }
  mayFail();
  return UNKNOWN;
}

/** `keys(var.vms)` in a block with many instances is worked out once, not once for each. */
function isSharedByInstances(expression: Expression, scope: Scope): boolean {
  if (!scope.binding || expression.kind === 'literal') return false;
  const isCostly =
    expression.kind === 'traversal'
      ? expression.steps.some((step) => step.kind === 'splat')
      : ['call', 'for', 'template', 'object', 'tuple', 'conditional'].includes(expression.kind);
  return isCostly && !variablesIn(expression).some((name) => bindingOf(scope, name));
}

/** `"${x}"` is `x` itself, of whatever type. */
export function unwrapped(expression: Expression): Expression {
  if (expression.kind === 'parentheses') return unwrapped(expression.inner);
  const [only] = expression.kind === 'template' && expression.parts.length === 1 ? expression.parts : [];
  return only?.kind === 'interpolation' ? unwrapped(only.expression) : expression;
}

function computeNode(written: Expression, scope: Scope): Value {
  const expression = written.kind === 'template' ? unwrapped(written) : written;
  switch (expression.kind) {
    case 'literal':
      if (expression.isRounded) return UNKNOWN;
      return typeof expression.value === 'string' ? composed(expression.value) : expression.value;
    case 'parentheses':
      return compute(expression.inner, scope);
    case 'variable': {
      const binding = bindingOf(scope, expression.name);
      return binding ? binding.value : (scope.module?.resolveName(expression.name) ?? UNKNOWN);
    }
    case 'traversal':
      return traverse(compute(expression.source, scope), expression.steps, scope);
    case 'template':
      return composed(render(expression.parts, scope));
    case 'tuple':
      return expression.elements.map((element) => compute(element, scope));
    case 'object':
      spend(2 * expression.entries.length);
      return Object.fromEntries(
        expression.entries.map(({ key, value }) => [asString(compute(key, scope)), compute(value, scope)]),
      );
    case 'for':
      return computeFor(expression, scope);
    case 'conditional':
      return computeConditional(expression, scope);
    case 'unary': {
      const operand = compute(expression.operand, scope);
      return expression.operator === '!' ? !asBoolean(operand) : negate(asNumeric(operand));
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

/** What a splat over an empty list would have given. */
function typeAfter(type: Type, step: TraversalStep): Type {
  if (type === ANY || type === UNSURE) return type;
  if (step.kind === 'attribute')
    return required(type.kind === 'map' ? elementType(type) : attributeType(type, step.name));
  mayFail();
  return UNSURE;
}

function splat(value: Value, steps: TraversalStep[], scope: Scope): Value {
  if (isNull(value)) {
    if (['list', 'set', 'tuple'].includes(typeOf(value).kind)) throw INVALID;
    if (typeOf(value) === UNSURE) mayFail();
    return [];
  }
  if (!Array.isArray(value)) return [traverse(value, steps, scope)];
  spend(value.length);
  const results = value.map((element) => traverse(element, steps, scope));
  const type = declaredTypeOf(value);
  if (!type || type === UNSURE) return typed(results, type);
  const element = unify(results.map(typeOf)) ?? steps.reduce(typeAfter, elementType(type));
  return typed(results, collectionType('list', element));
}

function traverse(source: Value, steps: TraversalStep[], scope: Scope): Value {
  let value = source;
  spend(steps.length);
  for (const [position, step] of steps.entries()) {
    if (value === UNKNOWN) {
      mayFail();
      break;
    }
    if (step.kind !== 'splat') {
      value = elementOf(value, step.kind === 'attribute' ? step.name : compute(step.key, scope));
      continue;
    }
    const following = steps.slice(position + 1);
    const applied = following.splice(0, splatLength(step.form, following));
    return traverse(splat(value, applied, scope), following, scope);
  }
  return value;
}

function bindEntry({ keyName, valueName }: ForClause, scope: Scope, [key, value]: [Value, Value]): Scope {
  return bind(keyName === undefined ? scope : bind(scope, keyName, key), valueName, value);
}

function iterate(clause: ForClause, scope: Scope): Scope[] {
  return entriesOf(compute(clause.collection, scope)).map((entry) => bindEntry(clause, scope, entry));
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
  spend(1 + texts.length);
  for (const text of texts) spendOnText(text.length);
  return texts.join('');
}

function computeFor(expression: Node<'for'>, scope: Scope): Value {
  const { key, value, condition, groups } = expression;
  const all = iterate(expression, scope);
  if (condition && all.length === 0) {
    // Terraform tries the condition once before it has any element.
    const [trial, isDoubtful] = withDoubt(() => compute(condition, bindEntry(expression, scope, [UNKNOWN, UNKNOWN])));
    const usesElement = variablesIn(condition).some(
      (name) => name === expression.keyName || name === expression.valueName,
    );
    if (isDoubtful && !usesElement) mayFail();
    if (trial !== UNKNOWN) asBoolean(trial);
  }
  const scopes = all.filter((inner) => !condition || asBoolean(compute(condition, inner)));
  if (!key) return scopes.map((inner) => compute(value, inner));
  spend(4 * scopes.length);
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

/** Nothing where Terraform reports an error. */
function attempt(expression: Expression, scope: Scope): [value: Value | undefined, isDoubtful: boolean] {
  const result = withDoubt(() => unlessInvalid(() => compute(expression, scope)));
  if (result[0] === undefined) spend(THROW_STEPS);
  return result;
}

/** The type of the result that a conditional does not take. It counts even if that result is an error. */
function typeOfOther(written: Expression, scope: Scope): Type {
  const expression = unwrapped(written);
  if (expression.kind === 'template') return STRING;
  if (expression.kind === 'unary') return expression.operator === '!' ? BOOL : NUMBER;
  if (expression.kind === 'binary') return '+-*/%'.includes(expression.operator) ? NUMBER : BOOL;
  if (expression.kind === 'tuple') return tupleType(expression.elements.map((inner) => typeOfOther(inner, scope)));
  if (expression.kind === 'object' && expression.entries.every(({ key }) => key.kind === 'literal')) {
    const { entries } = expression;
    return objectType(entries.map(({ key, value }) => [asString(compute(key, scope)), typeOfOther(value, scope)]));
  }
  const [value, isDoubtful] = attempt(expression, scope);
  if (value !== undefined) return isDoubtful ? UNSURE : typeOf(value);
  const isSplat = expression.kind === 'traversal' && expression.steps.some(({ kind }) => kind === 'splat');
  const source = expression.kind === 'for' ? expression.collection : isSplat && expression.source;
  // A loop that fails on one element still has the types of the others.
  if (source) return isNull(attempt(source, scope)[0] ?? null) ? ANY : UNSURE;
  return expression.kind === 'call' || expression.kind === 'traversal' ? ANY : UNSURE;
}

function computeConditional({ condition, whenTrue, whenFalse }: Node<'conditional'>, scope: Scope): Value {
  const [taken, other] = asBoolean(compute(condition, scope)) ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const value = compute(taken, scope);
  if (value === UNKNOWN) return value;
  const [own, type] = [typeOf(value), typeOfOther(other, scope)];
  if (type === ANY) return value;
  if (type.hasUnsure) mayFail();
  return convert(value, value === null ? type : required(unify([own, type])));
}

/** One side can settle it. If the other is an error, only Terraform 1.12 and OpenTofu 1.10 or later go on. */
function computeLogic({ operator, left, right }: Node<'binary'>, scope: Scope): Value {
  const decisive = operator === '||';
  const sides = [left, right].map((side) => {
    const [value, isDoubtful] = attempt(side, scope);
    if (isDoubtful || value === undefined || isNull(value)) mayFail();
    return value === undefined || value === UNKNOWN ? value : isNull(value) ? UNKNOWN : asBoolean(value);
  });
  if (sides.includes(decisive)) return decisive;
  return sides.includes(UNKNOWN) ? UNKNOWN : sides.map(required).includes(true);
}

function computeBinary(expression: Node<'binary'>, scope: Scope): Value {
  const { operator, left, right } = expression;
  if (operator === '&&' || operator === '||') return computeLogic(expression, scope);
  const [first, second]: [Value, Value] = [compute(left, scope), compute(right, scope)];
  if (operator === '==' || operator === '!=') return areEqual(first, second) === (operator === '==');
  const [a, b] = [asNumeric(first), asNumeric(second)];
  switch (operator) {
    case '<':
      return compareNumbers(a, b) < 0;
    case '<=':
      return compareNumbers(a, b) <= 0;
    case '>':
      return compareNumbers(a, b) > 0;
    case '>=':
      return compareNumbers(a, b) >= 0;
    case '%':
      return remainder(a, b);
    default:
      return calculate(operator, a, b, left.kind === 'literal' || right.kind === 'literal');
  }
}

/** The first that is no error. One that may be an error counts only if the next gives the same. */
function computeTry([first, ...others]: Expression[], scope: Scope): Value {
  const [value, isDoubtful] = attempt(required(first), scope);
  if (value === undefined) return computeTry(others, scope);
  if (!isDoubtful || value === UNKNOWN) return value;
  return unlessInvalid(() => computeTry(others, scope)) === value ? value : UNKNOWN;
}

function computeCall(call: Node<'call'>, scope: Scope): Value {
  if (call.name === 'try' || call.name === 'can') {
    if (call.expandsLast) return UNKNOWN;
    if (call.name === 'try') return computeTry(call.arguments, scope);
    const [value, isDoubtful] = attempt(required(call.arguments[1] ? undefined : call.arguments[0]), scope);
    return value === undefined ? false : isDoubtful ? UNKNOWN : true;
  }
  // Only OpenTofu takes a template within a template, or one that is not given by reference.
  if (call.name.startsWith('template') && !scope.module) mayFail();
  if (call.name === 'templatestring' && call.arguments[0]?.kind !== 'traversal') mayFail();
  const values = call.arguments.map((argument) => compute(argument, scope));
  const expanded = call.expandsLast ? values.slice(0, -1).concat(asList(values.at(-1))) : values;
  return callFunction(call.name, expanded, { root: scope.root, compute });
}
