import { isDeepStrictEqual } from 'node:util';
import { insertAt } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock, type DraftBody } from '../../../hcl/edit/draft.ts';
import { addEntry } from '../../../hcl/edit/entries.ts';
import { argument, literalText, operand } from '../../../hcl/edit/source-text.ts';
import type { ModuleInstance } from '../../../hcl/module-instance.ts';
import { type Origin, originsOf } from '../../../hcl/origin.ts';
import { knownValue } from '../../../hcl/origin-operand.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { bindingOf, type Scope } from '../../../hcl/scope.ts';
import type { Attribute } from '../../../hcl/syntax.ts';
import { isObject } from '../../../hcl/value.ts';
import { attributeOf, blocksOf, variablesIn } from '../../../hcl/walk.ts';
import { groupBy } from '../../../util/group.ts';
import { isJsonObject, type Json } from '../../../util/json.ts';
import type { Splice } from '../../../util/span.ts';
import { exceptionsText } from '../values/lookup.ts';
import { type EditedRoots, instanceKeyOf } from './edited-roots.ts';
import { flowsInto } from './flows.ts';
import { setArgument, spliceAll, type Writable, writeAt } from './write.ts';

/** One instance of a resource, a nested block or a module call. Without a value, it gets what all others get. */
export interface Target {
  scope: Scope;
  value?: Json;
}

export interface NewInput {
  name: string;
  /** The expression for the instances that have no value of their own, and for those that come later. */
  otherwise: string;
  /** The iterators of the `dynamic` blocks around the expression, the innermost first. */
  iterators?: string[];
}

const RESERVED = new Set('source version providers count for_each lifecycle depends_on locals'.split(' '));

const ownersOf = (targets: Target[]): Map<ModuleInstance | undefined, Target[]> =>
  groupBy(targets, ({ scope }) => scope.module);
const isUniform = (targets: Target[]): boolean =>
  targets.every(({ value }) => isDeepStrictEqual(value, targets[0]?.value));
const isFixed = (text: string): boolean => variablesIn(parseExpression(text)).length === 0;

/** Whether others give a module its inputs: a module call, or a Terragrunt unit. */
export const takesInputs = ({ module }: Scope): boolean =>
  module?.caller !== undefined || module?.root.inputSources.isUnit === true;

export function typeText(values: (Json | undefined)[]): string {
  const value = values.find((each) => each !== undefined && each !== null);
  if (Array.isArray(value)) return `list(${typeText(values.flat())})`;
  if (isJsonObject(value)) return `map(${typeText(values.filter(isJsonObject).flatMap((map) => Object.values(map)))})`;
  return typeof value === 'boolean' ? 'bool' : typeof value === 'number' ? 'number' : 'string';
}

/** Reads an input that is null where it is not given. `coalesce` fails if all that it gets is null or empty. */
function orElse(input: string, otherwise: string, targets: Target[]): string {
  const isSet = ({ scope, value }: Target): boolean =>
    value !== '' && (knownValue(parseExpression(otherwise), scope) ?? '') !== '';
  return targets.every(isSet)
    ? `coalesce(${input}, ${argument(otherwise)})`
    : `${input} != null ? ${input} : ${operand(otherwise)}`;
}

/** A key of its own in the entries that `each` or an iterator goes through, and in their type. */
function asKey(edited: EditedRoots, iterator: string, targets: Target[], input: NewInput): string | undefined {
  const entries = targets.map(({ scope }) => bindingOf(scope, iterator)?.value).map((it) => isObject(it) && it.value);
  if (!entries.every((entry) => isObject(entry))) return undefined;
  const isTaken = (key: string): boolean => entries.some((entry) => Object.hasOwn(entry, key));
  const name = [input.name, `${input.name}_override`].find((key) => !isTaken(key));
  const [first] = targets;
  const file = first?.scope.module?.module.files[0];
  if (!name || !first || !file) return undefined;

  const read = new DraftAttribute(name, `${iterator}.value.${name}`);
  const origins = targets.flatMap(({ scope, value }) =>
    value === undefined ? [] : [originsOf(read.expression, { file, attribute: read, scope }, value)[0]],
  );
  const isOwn = (origin: Origin | undefined): origin is Writable =>
    origin?.kind === 'data' || (origin?.kind === 'key' && !origin.scope.module?.node.remote);
  if (!origins.every(isOwn)) return undefined;

  const { otherwise } = input;
  const type = typeText(targets.map(({ value }) => value));
  const hasDefault = isFixed(otherwise);
  const declared = `optional(${type}${hasDefault && otherwise !== 'null' ? `, ${otherwise}` : ''})`;
  const scopes = [...ownersOf(targets).values()].flatMap((group) => group[0]?.scope ?? []);
  const types = scopes.flatMap((scope) => flowsInto(edited, read, scope).lacking);
  const splices = types.flatMap(({ attribute, object }) =>
    addEntry(attribute.text, object, name, declared).map((edit): [Attribute, Splice] => [attribute, edit]),
  );
  if (!writeAt(edited, origins) || !spliceAll(edited, splices)) return undefined;
  if (types.length === 0) return `try(${read.text}, ${argument(otherwise)})`;
  return hasDefault ? read.text : orElse(read.text, otherwise, targets);
}

/** Declares a variable after the module's others, and gives its name. */
function declare(edited: EditedRoots, { module }: ModuleInstance, wish: string, settings: [string, string][]): string {
  const taken = new Set(module.files.flatMap(({ body }) => blocksOf(body, 'variable').flatMap(({ labels }) => labels)));
  let name = wish;
  for (let count = 1; taken.has(name) || RESERVED.has(name); count++)
    name = `${wish}_override${count > 1 ? `_${count}` : ''}`;
  const file = [...module.variables.values()].at(-1)?.file ?? module.files[0];
  const body = file?.body as DraftBody;
  const attributes = settings.map(([key, text]) => new DraftAttribute(key, text));
  const last = blocksOf(body, 'variable').at(-1) ?? blocksOf(body, 'terraform').at(-1);
  edited.willEdit(body);
  insertAt(body, new DraftBlock('variable', attributes, [name]), body.items.indexOf(last as DraftBlock) + 1);
  return name;
}

/** Gives a variable its value in each of these instances of its module, and leaves the other instances as they are. */
function pass(edited: EditedRoots, name: string, values: Map<ModuleInstance, Json>, fallback: string): boolean {
  const callOf = ({ caller, path }: ModuleInstance): DraftBlock | undefined =>
    caller?.scope.module?.module.calls.get(path.at(-1)?.name ?? '')?.written[0]?.block as DraftBlock | undefined;
  const units = [...values].filter(([owner]) => !owner.caller);
  const origins = units.map(([{ root }, value]): Writable | undefined => {
    const source = root.inputSources.forNew;
    if (source?.kind !== 'unit' || source.expression.kind !== 'object') return undefined;
    return { ...source, kind: 'key', object: source.expression, scope: {}, path: [name], value };
  });
  if (!origins.every((origin) => origin !== undefined) || !writeAt(edited, origins)) return false;

  const calls = new Set([...values.keys()].flatMap((owner) => callOf(owner) ?? []));
  const instances = edited.instances();
  return [...calls].every((call) => {
    const targets = instances
      .filter((owner) => callOf(owner) === call)
      .map((owner) => ({ scope: owner.caller?.scope ?? {}, value: values.get(owner) }));
    const otherwise = (attributeOf(call, name) as DraftAttribute | undefined)?.text ?? fallback;
    const mayFix = !takesInputs(targets[0]?.scope ?? {}) && isUniform(targets);
    const text = mayFix ? literalText(targets[0]?.value) : carry(edited, targets, { name, otherwise });
    if (text !== undefined) setArgument(edited, call, name, text);
    return text !== undefined;
  });
}

/** A variable of the module: one value for each of its instances, or a map if the instances of the block differ. */
function asVariable(edited: EditedRoots, targets: Target[], input: NewInput, selector?: string): string | undefined {
  const { otherwise } = input;
  const values = new Map<ModuleInstance, Json>();
  for (const [owner, group] of ownersOf(targets)) {
    const own = group.filter(({ value }) => value !== undefined);
    const byKey = own.map(({ scope, value }) => [selector && knownValue(parseExpression(selector), scope), value]);
    if (owner && own[0]) values.set(owner, selector ? (Object.fromEntries(byKey) as Json) : (own[0].value ?? null));
  }
  const [owner] = values.keys();
  if (!owner) return undefined;
  const fallback = selector ? '{}' : isFixed(otherwise) ? otherwise : 'null';
  const known = isFixed(otherwise) && !selector ? [knownValue(parseExpression(otherwise), {})] : [];
  const name = declare(edited, owner, selector ? `${input.name}_overrides` : input.name, [
    ['type', typeText([...values.values(), ...known])],
    ['default', fallback],
  ]);
  if (!pass(edited, name, values, fallback)) return undefined;
  if (selector) return `lookup(var.${name}, ${selector}, ${argument(otherwise)})`;
  return isFixed(otherwise) ? `var.${name}` : orElse(`var.${name}`, otherwise, targets);
}

/** The expression that tells a block's instances apart within one instance of their module. */
function selectorOf(targets: Target[], { iterators = [] }: NewInput): string | undefined {
  const own = ['each.key', 'count.index'];
  const keys = iterators.map((name) => `${name}.key`);
  const combined = own.flatMap((outer) => keys.map((key) => `"\${${outer}}/\${${key}}"`));
  return [...own, ...keys, ...combined].find((selector) => {
    const keyOf = ({ scope }: Target): Json | undefined => knownValue(parseExpression(selector), scope);
    const groups = [...ownersOf(targets).values()].flatMap((group) => [...groupBy(group, keyOf)]);
    return groups.every(([key, group]) => key !== undefined && typeof key !== 'object' && isUniform(group));
  });
}

/** In a root module, a call whose entries cannot take a key names its instance. */
function byName(targets: Target[], { otherwise }: NewInput, selector: string): string {
  const own = targets.filter(({ value }) => value !== undefined);
  const exceptions = new Map(own.map(({ scope, value }) => [instanceKeyOf(scope) ?? '', literalText(value)]));
  return exceptionsText(selector, [...exceptions], otherwise);
}

/** Adds an optional input that has each target's value, and gives the expression that reads it. */
export function carry(edited: EditedRoots, targets: Target[], input: NewInput): string | undefined {
  const isCalled = targets.every(({ scope }) => takesInputs(scope));
  if (isCalled && [...ownersOf(targets).values()].every(isUniform)) return asVariable(edited, targets, input);
  for (const iterator of [...(input.iterators ?? []), 'each']) {
    const text = edited.orUndo(() => asKey(edited, iterator, targets, input));
    if (text !== undefined) return text;
  }
  const selector = selectorOf(targets, input);
  if (!selector) return undefined;
  if (isCalled) return asVariable(edited, targets, input, selector);
  return input.iterators ? undefined : byName(targets, input, selector);
}

/** Gives single instances of a module call their own value for an argument that all of them share. */
export function passAtCalls(edited: EditedRoots, origins: Extract<Origin, { kind: 'call' }>[]): boolean {
  return [...groupBy(origins, ({ module, variable }) => module.module.variables.get(variable))].every(
    ([variable, group]) => {
      const fallback = variable && (attributeOf(variable.block, 'default') as DraftAttribute | undefined);
      const values = new Map(group.map(({ module, value }) => [module, value]));
      return pass(edited, group[0]?.variable ?? '', values, fallback?.text ?? 'null');
    },
  );
}
