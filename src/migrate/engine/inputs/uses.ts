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

/** What each argument comes to, by the instance that reads it. */
export type Uses = Map<Attribute, Map<string, string>>;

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
  remembered(uses, attribute, () => new Map()).set(reader, JSON.stringify(value));
}

function recordValue(uses: Uses, attribute: Attribute, reader: string, scope: Scope): void {
  const value = evaluateArgument(attribute.expression, scope);
  const hidden = isKnown(value) ? [] : hiddenInputs(attribute.expression, scope);
  record(uses, attribute, reader, [isKnown(value), knownPart(value), hidden]);
}

function recordBlock(uses: Uses, block: Block, reader: string, scope: Scope): void {
  for (const attribute of attributesOf(block))
    if (!NO_VALUES.has(attribute.name)) recordValue(uses, attribute, reader, scope);
  for (const nested of blocksOf(block)) {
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
    const hidden = hiddenInputs(attribute.expression, scope);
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
  const uses: Uses = new Map();
  roots.forEach((root, at) => recordModule(uses, root, String(at), withOutputs));
  return uses;
}

/** The argument of each use that has changed, come or gone. */
export function changedUses(before: Uses, after: Uses): Attribute[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((attribute) => {
    const [old, now] = [before.get(attribute), after.get(attribute)];
    const readers = new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])]);
    return [...readers].filter((reader) => old?.get(reader) !== now?.get(reader)).map(() => attribute);
  });
}
