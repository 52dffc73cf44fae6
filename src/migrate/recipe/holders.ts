// Finds the places in HCL that a path leads to: through blocks, `dynamic` blocks, and objects that are written out.
import { isDeepStrictEqual } from 'node:util';
import { attributeOf, blocksOf, contentOf, isDynamic, iteratorOf } from '../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../hcl/edit/draft.ts';
import { addEntry } from '../../hcl/edit/entries.ts';
import { objectKey, sourceOf } from '../../hcl/edit/source-text.ts';
import { evaluate } from '../../hcl/evaluate.ts';
import { parseExpression } from '../../hcl/parse.ts';
import { iterationsOf } from '../../hcl/repetition.ts';
import { bind, type Scope } from '../../hcl/scope.ts';
import type { Expression } from '../../hcl/syntax.ts';
import { knownPart, UNKNOWN, type Value } from '../../hcl/value.ts';
import { childrenOf } from '../../hcl/walk.ts';
import { splice } from '../../util/span.ts';
import { withoutEntry } from '../engine/config/references/ignore-changes.ts';
import { mapHolders } from './paths.ts';
import { type Holder, type RecipeStep, Refusal } from './recipe.ts';

export type WrittenObject = Extract<Expression, { kind: 'object' }>;

/** Functions whose result holds the objects that they are given. */
const PASSES_ON = /^(concat|one|tolist|toset)$/;

export function valuesOf(text: string, scopes: readonly Scope[]): Value[] {
  const expression = parseExpression(text);
  return scopes.map((scope) => evaluate(expression, scope));
}

/** Its entries as arguments, or nothing if an expression chooses a key. */
export function entriesOf(text: string, { entries }: WrittenObject): DraftAttribute[] | undefined {
  const named = entries.flatMap(({ key, value }) =>
    key.kind === 'literal' ? new DraftAttribute(String(key.value), sourceOf(text, value)) : [],
  );
  return named.length === entries.length ? named : undefined;
}

function scopesIn(block: DraftBlock, scopes: Scope[]): Scope[] {
  const collection = isDynamic(block) ? attributeOf(block, 'for_each')?.expression : undefined;
  if (!collection) return scopes;
  const name = iteratorOf(block);
  return scopes.flatMap(
    (scope) => iterationsOf(collection, name, scope)?.map(([, inner]) => inner) ?? bind(scope, name, UNKNOWN),
  );
}

/** The object that `text` is, with what a step did to its `entries`, which are now those of `body`. */
function editedObject(text: string, entries: DraftAttribute[], body: DraftBlock): string {
  const objectIn = (source: string): WrittenObject => parseExpression(source) as WrittenObject;
  const kept = objectIn(text).entries.reduceRight((result, { key, value }, at) => {
    const entry = entries[at] as DraftAttribute;
    if (!body.items.includes(entry)) return withoutEntry(result, { start: key.start, end: value.end });
    const isRenamed = key.kind === 'literal' && String(key.value) !== entry.name;
    return splice(result, [
      ...(isRenamed ? [{ ...key, text: objectKey(entry.name) }] : []),
      { ...value, text: entry.text },
    ]);
  }, text);
  return body.items
    .filter((item) => item.kind === 'attribute')
    .filter((item) => !entries.includes(item))
    .reduce((result, added) => splice(result, addEntry(result, objectIn(result), added.name, added.text)), kept);
}

/** Whether the step has nothing to do in a value. Only the shape matters, but an unknown part may be of any. */
function leavesAlone(step: RecipeStep, value: Value, names: readonly string[]): boolean {
  const hidesShape = (part: Value | undefined, [name, ...rest]: readonly string[]): boolean => {
    if (Array.isArray(part)) return part.some((item) => hidesShape(item, name === undefined ? [] : [name, ...rest]));
    if (typeof part !== 'object' || part === null) return part === UNKNOWN;
    const inner = (part as Record<string, Value>)[name ?? step.path[step.parent.length] ?? ''];
    return name === undefined ? inner === UNKNOWN : hidesShape(inner, rest);
  };
  if (hidesShape(value, names)) return false;
  const known = knownPart(value);
  try {
    return isDeepStrictEqual(
      known,
      mapHolders(known, names, (object) => step.inState(object, {})),
    );
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

function editValue(step: RecipeStep, holder: Holder, text: string, names: readonly string[]): string {
  const expression = parseExpression(text);
  const inParts = (parts: Expression[], scopes = holder.scopes): string =>
    splice(
      text,
      parts.map((part) => ({ ...part, text: editValue(step, { ...holder, scopes }, sourceOf(text, part), names) })),
    );
  const { kind } = expression;
  if (kind === 'literal') return text;
  if (kind === 'tuple' || kind === 'parentheses' || (kind === 'call' && PASSES_ON.test(expression.name)))
    return inParts(childrenOf(expression));
  if (kind === 'conditional') return inParts([expression.whenTrue, expression.whenFalse]);
  // What the loop gives is not known, so no scope tells the values inside it.
  if (kind === 'for' && !expression.key && expression.value.kind === 'object') return inParts([expression.value], []);

  const entries = kind === 'object' ? entriesOf(text, expression) : undefined;
  if (entries) {
    const body = new DraftBlock('', [...entries]);
    editHolders(step, { ...holder, body, isObject: true }, names);
    return editedObject(text, entries, body);
  }
  const values = valuesOf(text, holder.scopes);
  if (values.length === 0 || !values.every((value) => leavesAlone(step, value, names)))
    holder.refuse(holder.body, {
      message: `${step.path.join('.')} lies inside the value of an expression, where the recipe cannot edit it.`,
      help: 'Write that object out here, with each of its attributes by name, and migrate again.',
    });
  return text;
}

/** Runs a step on each place below `holder` that `names` lead to. */
export function editHolders(step: RecipeStep, holder: Holder, [name, ...rest]: readonly string[]): void {
  if (name === undefined) return step.inHcl?.(holder);
  for (const block of blocksOf(holder.body, name))
    editHolders(step, { ...holder, body: contentOf(block), scopes: scopesIn(block, holder.scopes) }, rest);
  const attribute = attributeOf(holder.body, name);
  if (!attribute) return;
  const refuse: Holder['refuse'] = (_, message) => holder.refuse(attribute, message);
  attribute.text = editValue(step, { ...holder, refuse }, attribute.text, rest);
}
