import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Json } from '../util/json.ts';
import { entriesOf } from './convert.ts';
import { fileOf } from './declaration.ts';
import { evaluateTyped, unwrapped } from './evaluate.ts';
import type { InputSource } from './input-source.ts';
import { locate } from './locate.ts';
import { type ModuleInstance, stepOf } from './module-instance.ts';
import { knownValue, operandsFor } from './origin-operand.ts';
import { bind, type Binding, bindingOf, type Scope, within } from './scope.ts';
import type { Attribute, Body, Expression, SourceFile } from './syntax.ts';
import { isCollection, isNull, isObject, UNKNOWN, type Value } from './value.ts';
import { attributeOf, itemsWithin, variablesIn } from './walk.ts';

type Node<Kind> = Extract<Expression, { kind: Kind }>;

/** Where an expression stands. A file of inputs has no module in its scope. */
export interface Holder {
  file: SourceFile;
  attribute: Attribute;
  scope: Scope;
}

/** A place that decides a value, and what it would have to say. `path` leads on from that place to the value. */
export type Origin = { value: Json; path: AttributePath } & (
  | ({ kind: 'expression'; expression: Expression } & Holder)
  /** An object that lacks the key. */
  | ({ kind: 'key'; object: Node<'object'> } & Holder)
  /** A module call or a tfvars file that leaves the variable to its default. */
  | { kind: 'argument'; file: SourceFile; body: Body; scope: Scope }
  /** The argument of a module call, set or not, which all instances of that call share. */
  | { kind: 'call'; module: ModuleInstance; variable: string }
  /** A YAML or JSON file. */
  | { kind: 'data'; file: string; scope: Scope }
  /** A flag or the environment. */
  | { kind: 'given'; by: string; scope: Scope }
);

interface Search extends Holder {
  path: AttributePath;
  value: Json;
  /** Ends a cycle of references. */
  depth: number;
}

type Origins = Generator<Origin, void, void>;

const MAX_DEPTH = 60;
const CASTS = new Set(['tomap', 'tolist', 'nonsensitive']);
const isKey = (key: unknown): key is string | number => typeof key === 'string' || typeof key === 'number';

/** For the variable of a `for`: the collection that it is an element of. */
const loopElements = new WeakMap<Binding, { collection: Expression; key: string | number; holder: Holder }>();

const holderOf = ({ file, attribute, scope }: Holder): Holder => ({ file, attribute, scope });

/** The entry of a written object that has a key. The last one wins. */
export function entryOf(object: Node<'object'>, key: string | number, scope: Scope): Expression | undefined {
  return object.entries.findLast((entry) => {
    const name = entry.key.kind === 'literal' ? entry.key.value : knownValue(entry.key, scope);
    return isKey(name) && String(name) === String(key);
  })?.value;
}

/** The `for_each` argument that a binding's collection is the expression of. */
export function forEachOf(collection: Expression, { module }: Scope): Omit<Holder, 'scope'> | undefined {
  for (const file of module?.module.files ?? []) {
    for (const attribute of itemsWithin(file.body))
      if (attribute.kind === 'attribute' && attribute.name === 'for_each' && attribute.expression === collection)
        return { file, attribute };
  }
  return undefined;
}

/** An entry, an argument or a local: what it is made of, and failing that the expression itself. */
function* inNamed(expression: Expression, search: Search): Origins {
  yield* follow(expression, search);
  if (search.path.length === 0 && variablesIn(expression).length > 0)
    yield { kind: 'expression', expression, ...holderOf(search), path: [], value: search.value };
}

function* inInput(source: InputSource, owner: ModuleInstance, search: Search): Origins {
  const { path, value } = search;
  const scope = { root: owner.root };
  if (source.kind === 'given') return yield { kind: 'given', by: source.by, scope, path, value };
  if (source.kind === 'json') return yield { kind: 'data', file: source.path, scope, path, value };
  const { file } = source;
  if (source.kind === 'unit') {
    const { attribute, expression, rendered } = source;
    const inner = { ...search, file, attribute, scope: {}, path: rendered === undefined ? path : path.slice(1) };
    yield* inNamed(expression, inner);
    // What an included file gives to several units, one of them can set anew.
    const own = owner.root.inputSources.forNew;
    if (own?.kind === 'unit' && own.file.path !== file.path && path.length === 1)
      yield* follow(own.expression, { ...search, file: own.file, attribute: own.attribute, scope: {} });
    return yield { kind: 'given', by: `${file.path}:${locate(file, attribute.start).line}`, scope, path, value };
  }
  const attribute = attributeOf(file.body, String(path[0]));
  if (attribute) yield* follow(attribute.expression, { ...search, file, attribute, scope, path: path.slice(1) });
  else yield { kind: 'argument', file, body: file.body, scope, path, value };
}

/** An object that a caller leaves out can be given with one key. Whether that loses others, only evaluating tells. */
function isKeyed(owner: ModuleInstance, variable: string): boolean {
  const variables = owner.resolveName('var');
  const value = isObject(variables) ? variables[variable] : undefined;
  return isObject(value);
}

/** The default of a module that others call is never an origin: the caller gets an argument. */
function* inVariable(owner: ModuleInstance, name: string, search: Search): Origins {
  const { value, path } = search;
  const variable = owner.module.variables.get(name);
  if (!variable) return;
  if (owner.caller) {
    const { scope } = owner.caller;
    const call = scope.module?.module.calls.get(owner.path.at(-1)?.name ?? '');
    const attribute = call && attributeOf(call.block, name);
    if (attribute) yield* inNamed(attribute.expression, { ...search, file: fileOf(call, attribute), attribute, scope });
    else if (call?.written[0] && (path.length === 0 || isKeyed(owner, name)))
      yield { kind: 'argument', file: call.file, body: call.written[0].block, scope, path: [name, ...path], value };
    if (path.length === 0) yield { kind: 'call', module: owner, variable: name, path, value };
    return;
  }
  const { byName, forNew } = owner.root.inputSources;
  const source = byName.get(name) ?? forNew;
  // A part of a default cannot be given alone.
  if (source && (byName.has(name) || path.length === 0))
    yield* inInput(source, owner, { ...search, path: [name, ...path] });
  const attribute =
    byName.has(name) || owner.root.inputSources.isUnit ? undefined : attributeOf(variable.block, 'default');
  if (attribute)
    yield* follow(attribute.expression, {
      ...search,
      file: fileOf(variable, attribute),
      attribute,
      scope: owner.scope,
    });
}

function* inOutput(owner: ModuleInstance, name: string, search: Search): Origins {
  const [call, path] = [owner.module.calls.get(name), [...search.path]];
  const key = call && owner.repetitionOf(call).form !== 'single' ? path.shift() : undefined;
  const child = owner.child(stepOf(name, key));
  const output = child?.module.outputs.get(String(path.shift()));
  const attribute = output && attributeOf(output.block, 'value');
  if (child && attribute)
    yield* follow(attribute.expression, { ...search, file: output.file, attribute, scope: child.scope, path });
}

/** `each.value`, the value of a `dynamic` block's iterator, or the variable of a `for`. */
function* inBinding(binding: Binding, search: Search): Origins {
  const element = loopElements.get(binding);
  if (element)
    return yield* follow(element.collection, { ...search, ...element.holder, path: [element.key, ...search.path] });
  const [field, ...rest] = search.path;
  const { origin, value } = binding;
  if (!origin || field !== 'value' || !isObject(value) || !isKey(value.key)) return;
  const { collection, scope } = origin;
  const holder = forEachOf(collection, scope);
  if (holder) yield* follow(holder.attribute.expression, { ...search, ...holder, scope, path: [value.key, ...rest] });
}

function* inName(name: string, search: Search): Origins {
  const binding = bindingOf(search.scope, name);
  if (binding) return yield* inBinding(binding, search);
  const [owner, [field, ...path]] = [search.scope.module, search.path];
  if (!owner || typeof field !== 'string') return;
  const local = name === 'local' ? owner.module.locals.get(field) : undefined;
  if (local) yield* inNamed(local.attribute.expression, { ...search, ...local, scope: owner.scope, path });
  else if (name === 'var') yield* inVariable(owner, field, { ...search, path });
  else if (name === 'module') yield* inOutput(owner, field, { ...search, path });
}

function* inFor(loop: Node<'for'>, search: Search): Origins {
  const { collection, keyName, valueName, condition } = loop;
  const [wanted, ...path] = search.path;
  const outer = search.scope;
  const entries = within(outer, collection, () => entriesOf(evaluateTyped(collection, outer))) ?? [];
  let position = 0;
  for (const [key, value] of loop.groups || wanted === undefined ? [] : entries) {
    const scope = bind(keyName === undefined ? outer : bind(outer, keyName, key), valueName, value);
    if (condition && knownValue(condition, scope) !== true) continue;
    const name = loop.key ? knownValue(loop.key, scope) : position++;
    if (!isKey(name) || String(name) !== String(wanted)) continue;
    if (scope.binding && isKey(key)) loopElements.set(scope.binding, { collection, key, holder: holderOf(search) });
    return yield* follow(loop.value, { ...search, scope, path });
  }
}

function* inConditional({ condition, whenTrue, whenFalse }: Node<'conditional'>, search: Search): Origins {
  const holds = knownValue(condition, search.scope);
  if (typeof holds !== 'boolean') return;
  const [taken, other] = holds ? [whenTrue, whenFalse] : [whenFalse, whenTrue];
  const isSwitch =
    search.path.length === 0 &&
    variablesIn(other).length === 0 &&
    isDeepStrictEqual(knownValue(other, search.scope), search.value);
  if (isSwitch) yield* follow(condition, { ...search, value: !holds });
  // `x == null ? 2048 : x` takes its other way as soon as `x` is set.
  const tested = variablesIn(condition);
  const isGuard = condition.kind === 'binary' && variablesIn(other).some((name) => tested.includes(name));
  const isUnset = isGuard && [condition.left, condition.right].every((side) => !knownValue(side, search.scope));
  if (isUnset) yield* follow(other, search);
  if (!isSwitch) yield* follow(taken, search);
}

/** The way to each element that `flatten` gives. */
const flatPaths = (value: Value): number[][] =>
  Array.isArray(value) ? value.flatMap((inner, at) => flatPaths(inner).map((path) => [at, ...path])) : [[]];

/** For a function that only moves elements: the arguments that may hold the value, each with the way to it. */
function sourcesIn({ name, arguments: all }: Node<'call'>, { scope, path }: Search): [Expression, AttributePath][] {
  const [first, second, third] = all;
  const [key, ...rest] = path;
  const valueOf = (argument: Expression): Value => evaluateTyped(argument, scope);
  if (!first) return [];
  if (CASTS.has(name)) return [[first, path]];
  if (name === 'try' || name === 'coalesce') {
    const taken = all.findIndex((argument) => (knownValue(argument, scope) ?? '') !== '');
    return all.slice(0, taken + 1 || all.length).map((argument) => [argument, path]);
  }
  if (name === 'lookup' || name === 'element') {
    const index = second && knownValue(second, scope);
    const fallback: [Expression, AttributePath][] = third ? [[third, path]] : [];
    return isKey(index) ? [[first, [index, ...path]], ...fallback] : [];
  }
  if (key === undefined) return [];
  if (name === 'merge') {
    const mayHold = (value: Value): boolean => value === UNKNOWN || (isObject(value) && Object.hasOwn(value, key));
    const last = all.map(valueOf).findLastIndex(mayHold);
    const later = all.slice(Math.max(last, 0)).filter((argument) => !isNull(valueOf(argument)));
    // An object that is written into the call is the same for every entry.
    const own = later.filter((argument, at) => at === 0 || argument.kind !== 'object');
    return own.reverse().map((argument) => [argument, path]);
  }
  const ways = all.flatMap((argument) => {
    const value = valueOf(argument);
    const keys = isCollection(value) && (name === 'concat' || name === 'values') ? entriesOf(value) : [];
    const paths = name === 'flatten' ? flatPaths(value) : keys.map(([inner]) => [inner].filter(isKey));
    return paths.map((way): [Expression, AttributePath] => [argument, [...way, ...rest]]);
  });
  return ways.slice(Number(key), Number(key) + 1);
}

function* inCall(call: Node<'call'>, search: Search): Origins {
  const { scope, path, value } = search;
  const [first] = call.arguments;
  if (/^(yaml|json)decode$/.test(call.name) && first?.kind === 'call' && first.name === 'file') {
    const name = first.arguments[0] && knownValue(first.arguments[0], scope);
    if (typeof name === 'string' && scope.root)
      yield {
        kind: 'data',
        file: scope.root.files.sources.nameOf(resolve(scope.root.files.dir, name)),
        scope,
        path,
        value,
      };
  }
  for (const [argument, way] of call.expandsLast ? [] : sourcesIn(call, search))
    yield* follow(argument, { ...search, path: way });
}

function* follow(written: Expression, outer: Search): Origins {
  const [expression, search] = [unwrapped(written), { ...outer, depth: outer.depth + 1 }];
  const { scope, path, value } = search;
  const [key, ...rest] = path;
  if (search.depth > MAX_DEPTH) return;
  if (key === undefined) {
    if (variablesIn(expression).length === 0 && expression.kind !== 'call')
      return yield { kind: 'expression', expression, ...holderOf(search), path, value };
    for (const [operand, needed] of operandsFor(expression, scope, value))
      yield* follow(operand, { ...search, value: needed });
  }
  switch (expression.kind) {
    case 'variable':
      return yield* inName(expression.name, search);
    case 'traversal': {
      const keys = expression.steps.map((step) =>
        step.kind === 'attribute' ? step.name : step.kind === 'index' && knownValue(step.key, scope),
      );
      if (keys.every(isKey)) yield* follow(expression.source, { ...search, path: [...keys, ...path] });
      return;
    }
    case 'object': {
      const entry = key === undefined ? undefined : entryOf(expression, key, scope);
      if (entry) yield* inNamed(entry, { ...search, path: rest });
      else if (key !== undefined) yield { kind: 'key', object: expression, ...holderOf(search), path, value };
      return;
    }
    case 'tuple': {
      const element = expression.elements[Number(key)];
      if (element) yield* follow(element, { ...search, path: rest });
      return;
    }
    case 'for':
      return yield* inFor(expression, search);
    case 'conditional':
      return yield* inConditional(expression, search);
    case 'call':
      return yield* inCall(expression, search);
  }
}

/**
 * The places where an expression's value is written, each with what it must say for the expression to give `value`.
 * With `path`, the same for a part of its value.
 * The most fitting comes first. Other expressions may read the same place: only evaluating an edit proves it.
 */
export function originsOf(expression: Expression, holder: Holder, value: Json, path: AttributePath = []): Origin[] {
  return [...follow(expression, { ...holder, path, value, depth: 0 })];
}
