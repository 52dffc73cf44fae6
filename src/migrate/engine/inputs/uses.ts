import { entriesOf } from '../../../hcl/convert.ts';
import { evaluateArgument, evaluateTyped } from '../../../hcl/evaluate.ts';
import { type ModuleInstance, stepOf } from '../../../hcl/module-instance.ts';
import { iterationsOf } from '../../../hcl/repetition.ts';
import { bind, type Scope, within } from '../../../hcl/scope.ts';
import type { Attribute, Block, Expression } from '../../../hcl/syntax.ts';
import { isKnown, knownPart, UNKNOWN } from '../../../hcl/value.ts';
import { attributeOf, attributesOf, blocksOf, childrenOf, iteratorNameOf } from '../../../hcl/walk.ts';
import type { Json } from '../../../util/json.ts';
import { remembered } from '../../../util/memo.ts';

/** What an argument comes to for one instance that reads it. */
interface Use {
  attribute: Attribute;
  reader: string;
  /** As JSON. Most arguments read nothing, and their expression stands for it until an edit replaces that. */
  value: string | Expression;
}

export type Uses = Use[];

const NO_VALUES = new Set(['for_each', 'count', 'iterator', 'depends_on', 'ignore_changes', 'error_message']);

/** What goes into the parts of a value that only Terraform can work out. If that stays, so do they. */
function hiddenInputs(expression: Expression, scope: Scope): Json[] {
  if (expression.kind === 'variable') return [];
  const value = evaluateArgument(expression, scope);
  if (isKnown(value)) return [];
  let parts = childrenOf(expression).map((child): [Expression, Scope] => [child, scope]);
  if (expression.kind === 'traversal') {
    const { source, steps } = expression;
    const shorter = steps.length > 1 ? { ...expression, steps: steps.slice(0, -1) } : source;
    // Of `var.vms[unknown]` any entry may be meant, but of `var.vms.web1.address` only one that is unknown itself.
    if (steps.at(-1)?.kind === 'attribute') return hiddenInputs(shorter, scope);
    parts = [[shorter, scope], ...parts.slice(1)];
  } else if (expression.kind === 'for' && value !== UNKNOWN) {
    const { collection, keyName = '', valueName } = expression;
    const entries = within(scope, collection, () => entriesOf(evaluateTyped(collection, scope))) ?? [];
    parts = entries.map(([key, element]) => [expression.value, bind(bind(scope, keyName, key), valueName, element)]);
  }
  return parts.flatMap(([part, inner]) => [
    ...(value === UNKNOWN ? [knownPart(evaluateArgument(part, inner))] : []),
    ...hiddenInputs(part, inner),
  ]);
}

function record(uses: Uses, attribute: Attribute, reader: string, value: Json): void {
  uses.push({ attribute, reader, value: JSON.stringify(value) });
}

function valueText(expression: Expression, scope: Scope): string {
  const value = evaluateArgument(expression, scope);
  return JSON.stringify([isKnown(value), knownPart(value), isKnown(value) ? [] : hiddenInputs(expression, scope)]);
}

const readsNothing = (expression: Expression): boolean =>
  expression.kind === 'literal' ||
  (expression.kind === 'template' && expression.parts.every(({ kind }) => kind === 'text'));

function recordValue(uses: Uses, attribute: Attribute, reader: string, scope: Scope): void {
  const { expression } = attribute;
  uses.push({ attribute, reader, value: readsNothing(expression) ? expression : valueText(expression, scope) });
}

function recordBlock(uses: Uses, block: Block, reader: string, scope: Scope): void {
  for (const item of block.items)
    if (item.kind === 'attribute' && !NO_VALUES.has(item.name)) recordValue(uses, item, reader, scope);
  for (const nested of block.items) {
    if (nested.kind !== 'block') continue;
    const forEach = nested.type === 'dynamic' ? attributeOf(nested, 'for_each') : undefined;
    const iterations = forEach && iterationsOf(forEach.expression, iteratorNameOf(nested), scope);
    if (forEach && iterations) record(uses, forEach, reader, iterations.length);
    else if (forEach) recordValue(uses, forEach, reader, scope);
    if (!iterations) recordBlock(uses, nested, reader, scope);
    iterations?.forEach(([, inner], at) => recordBlock(uses, nested, `${reader}/${at}`, inner));
  }
}

function recordModule(uses: Uses, owner: ModuleInstance, reader: string, withOutputs: boolean): void {
  const { resources, calls, variables, outputs, locals, files } = owner.module;
  // What is only handed on counts where it ends, unless it goes into something unknown on the way.
  const recordHidden = (attribute: Attribute, at: string, scope: Scope): void => {
    const hidden = attribute.expression.kind === 'literal' ? [] : hiddenInputs(attribute.expression, scope);
    if (hidden.length > 0) record(uses, attribute, at, hidden);
  };
  for (const { attribute } of locals.values()) recordHidden(attribute, reader, owner.scope);
  for (const attribute of [...outputs.values()].flatMap(({ block }) => attributeOf(block, 'value') ?? [])) {
    if (withOutputs) recordValue(uses, attribute, reader, owner.scope);
    else if (owner.caller) recordHidden(attribute, reader, owner.scope);
  }
  const checks = [...variables.values()].flatMap(({ block }) => blocksOf(block, 'validation'));
  const others = files
    .flatMap(({ body }) => blocksOf(body))
    .filter(({ type }) => /^(provider|import|check)$/.test(type));
  for (const block of [...checks, ...others]) recordBlock(uses, block, reader, owner.scope);

  for (const declaration of [...resources.values(), ...calls.values()]) {
    const { block } = declaration;
    const repetition = owner.repetitionOf(declaration);
    const keys = repetition.instances && [...repetition.instances.keys()];
    const repeater = attributeOf(block, repetition.form);
    if (repeater && keys) record(uses, repeater, reader, keys.map(String));
    else if (repeater) recordValue(uses, repeater, reader, owner.scope);
    for (const key of keys ?? [undefined]) {
      const [at, scope] = [`${reader}/${block.labels.join('.')}[${key}]`, repetition.scopeOf(key)];
      const child = block.type === 'module' && owner.child(stepOf(block.labels[0] ?? '', key));
      if (!child) recordBlock(uses, block, at, scope);
      else {
        for (const attribute of attributesOf(block))
          if (!NO_VALUES.has(attribute.name)) recordHidden(attribute, at, scope);
        recordModule(uses, child, at, withOutputs);
      }
    }
  }
}

/** Every value that reaches a resource, a provider, a validation or a module that is out of view. */
export function usesIn(roots: ModuleInstance[], { withOutputs = false } = {}): Uses {
  const uses: Uses = [];
  roots.forEach((root, at) => recordModule(uses, root, String(at), withOutputs));
  return uses;
}

function byAttribute(uses: Uses): Map<Attribute, Map<string, string>> {
  const values = new Map<Attribute, Map<string, string>>();
  for (const { attribute, reader, value } of uses)
    remembered(values, attribute, () => new Map()).set(
      reader,
      typeof value === 'string' ? value : valueText(value, {}),
    );
  return values;
}

const isSame = (one: Use, other: Use | undefined): boolean =>
  one.attribute === other?.attribute && one.value === other.value && one.reader === other.reader;

/** The argument of each use that has changed, come or gone. */
export function changedUses(allBefore: Uses, allAfter: Uses): Attribute[] {
  // An edit leaves most uses as they are, and as far from the start or from the end of the list.
  const added = allAfter.length - allBefore.length;
  const unpaired = (uses: Uses, others: Uses, shift: number): Uses =>
    uses.filter((use, at) => !isSame(use, others[at]) && !isSame(use, others[at + shift]));
  const before = byAttribute(unpaired(allBefore, allAfter, added));
  const after = byAttribute(unpaired(allAfter, allBefore, -added));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((attribute) => {
    const [old, now] = [before.get(attribute), after.get(attribute)];
    const readers = new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])]);
    return [...readers].filter((reader) => old?.get(reader) !== now?.get(reader)).map(() => attribute);
  });
}
