import type { DraftFile } from '../../../hcl/edit/draft.ts';
import { evaluateTyped } from '../../../hcl/evaluate.ts';
import { parseJson } from '../../../hcl/functions/decoding.ts';
import type { InputSource } from '../../../hcl/input-source.ts';
import { passedInput } from '../../../hcl/inputs.ts';
import type { Module } from '../../../hcl/module.ts';
import { entryOf } from '../../../hcl/origin.ts';
import { knownValue } from '../../../hcl/origin-operand.ts';
import type { RootEnvironment } from '../../../hcl/scope.ts';
import type { Expression } from '../../../hcl/syntax.ts';
import { isCollection, isObject, mapElements, UNKNOWN, type Value, type ValueObject } from '../../../hcl/value.ts';
import { attributeOf, childrenOf, itemsWithin } from '../../../hcl/walk.ts';
import { jsonIn } from '../../../util/json.ts';

/** The part of an edited expression that stands where `part` stood in the original. */
function counterpart(original: Expression, part: Expression, edited: Expression | undefined): Expression | undefined {
  if (!edited || (original.start === part.start && original.end === part.end)) return edited;
  const holds = (child: Expression): boolean => child.start <= part.start && part.end <= child.end;
  if (original.kind === 'object' && edited.kind === 'object') {
    const entry = original.entries.find(({ value }) => holds(value));
    const key = entry && knownValue(entry.key, {});
    return entry && typeof key === 'string' ? counterpart(entry.value, part, entryOf(edited, key, {})) : undefined;
  }
  const at = childrenOf(original).findIndex(holds);
  const child = childrenOf(original)[at];
  return child && counterpart(child, part, childrenOf(edited)[at]);
}

/** The same source in the draft of its file. */
export function inDraft(source: Extract<InputSource, { file: unknown }>, draft: DraftFile): InputSource {
  const file = { ...source.file, body: draft };
  if (source.kind === 'tfvars') return { ...source, file };
  const attribute = itemsWithin(draft)
    .filter((item) => item.kind === 'attribute')
    .find(({ start }) => start === source.attribute.start);
  const expression = counterpart(source.attribute.expression, source.expression, attribute?.expression);
  return attribute && expression ? { ...source, file, attribute, expression } : { kind: 'given', by: file.path };
}

/** What is written, and for the parts that only Terragrunt can work out, what it rendered. */
function overRendered(written: Value, rendered: Value | undefined): Value {
  if (written === UNKNOWN && rendered !== undefined) return rendered;
  if (!isCollection(written) || !isCollection(rendered)) return written;
  return mapElements(written, (element, key) => overRendered(element, (rendered as ValueObject)[key]));
}

/** The value that a source now gives a variable, if it gives one that can be edited. */
export function valueFrom(source: InputSource, name: string, module: Module, root: RootEnvironment): Value | undefined {
  if (source.kind === 'given') return undefined;
  if (source.kind === 'json') {
    const values = jsonIn(root.files.sources.read(source.path) ?? '', parseJson);
    return isObject(values) && Object.hasOwn(values, name) ? values[name] : undefined;
  }
  if (source.kind === 'tfvars') {
    const attribute = attributeOf(source.file.body, name);
    return attribute && evaluateTyped(attribute.expression, { root });
  }
  const { expression, rendered } = source;
  const written = rendered === undefined ? expression.kind === 'object' && entryOf(expression, name, {}) : expression;
  return written ? passedInput(module, root, name, overRendered(evaluateTyped(written, {}), rendered)) : undefined;
}
