import { attributeOf } from '../../../hcl/edit/body.ts';
import { argument, literalText, objectText, operand, templateText } from '../../../hcl/edit/source-text.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { variablesIn } from '../../../hcl/walk.ts';
import type { Json } from '../../../util/json.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import type { Site } from '../site.ts';
import { templateLookup, templateSelectorOf } from './template-table.ts';

/** The value that an expression must have at one site. Without one, it keeps the value that it has. */
export interface Choice {
  site: Site;
  value?: Json;
}

const INSTANCE_SELECTORS = ['each.key', 'count.index'];
const NAMING_ATTRIBUTES = ['name', 'hostname', 'vmid', 'vm_id', 'poolid', 'pool_id'];

/** Expressions that tell a block's instances apart, the most telling first. */
function selectorsFor(resource: ResourceDraft, [{ site }]: [Choice, ...Choice[]]): string[] {
  const naming = NAMING_ATTRIBUTES.flatMap((name) => attributeOf(resource.block, name)?.text ?? []);
  const byInstance = [...INSTANCE_SELECTORS, ...naming, 'terraform.workspace'];
  const combined = (selector: string): string =>
    templateText([selector, ...site.iteratorKeys].flatMap((expression, at) => [at > 0 ? '/' : '', { expression }]));
  return [...site.iteratorKeys, ...byInstance, ...byInstance.map(combined)];
}

/** The value for each key of a selector, if the key decides it. */
function tableBy(selector: string, choices: Choice[]): Map<string | number, Json | undefined> | undefined {
  const table = new Map<string | number, Json | undefined>();
  for (const { site, value } of choices) {
    const key = site.evaluate(selector);
    if ((typeof key !== 'string' && typeof key !== 'number') || site.isSensitive(selector)) return undefined;
    if (table.has(key) && JSON.stringify(table.get(key)) !== JSON.stringify(value)) return undefined;
    table.set(key, value);
  }
  return table;
}

/** The commonest value, which instances added later get too. A tie goes to `usual`. */
function commonest(choices: Choice[], usual: Json | undefined): string {
  const counts = new Map([[literalText(usual), 0.5]]);
  for (const { value } of choices) counts.set(literalText(value), (counts.get(literalText(value)) ?? 0) + 1);
  return [...counts].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

export function exceptionsText(selector: string, exceptions: [string | number, string][], otherwise: string): string {
  const [[key, text] = ['', '']] = exceptions;
  if (exceptions.length > 1) {
    const table = objectText(exceptions.map(([name, value]) => [String(name), value]));
    return `lookup(${table}, ${argument(selector)}, ${argument(otherwise)})`;
  }
  const [left, right] = [operand(selector), literalText(key)];
  if (text === 'true' && otherwise === 'false') return `${left} == ${right}`;
  if (text === 'false' && otherwise === 'true') return `${left} != ${right}`;
  return `${left} == ${right} ? ${text} : ${operand(otherwise)}`;
}

export interface LookupOptions {
  /** What the value is called in a table by template. */
  name: string;
  /** What a new input for it is called, if not the same. */
  input?: string;
  /** The expression that stands there now, for the choices that have no value. */
  current?: string;
  /** The provider's default. */
  usual?: Json;
  /** The value is these guests' own, and not one that every guest of the block would have. */
  isOwn?: boolean;
}

/**
 * An expression that has the chosen value at every site: a literal, a look-up by template, a new optional input,
 * or last a look-up by what tells the instances apart. Nothing, if nothing does.
 */
export function expressionFor(
  resource: ResourceDraft,
  choices: Choice[],
  { name, current, usual, isOwn, input = name }: LookupOptions,
): string | undefined {
  const keepsCurrent = current !== undefined && variablesIn(parseExpression(current)).length > 0;
  const texts = new Set(choices.map(({ value }) => (value === undefined ? undefined : literalText(value))));
  if (isOwn && current === undefined && texts.size === 1 && resource.inputs.hasHiddenCallers) {
    const optional = resource.inputs.add(input, choices, literalText(usual));
    if (optional !== undefined) return optional;
  }
  const isShared = current !== undefined && resource.inputs.hasHiddenCallers;
  if (texts.size <= 1 && !isShared && !(keepsCurrent && resource.inputs.isInModule)) return [...texts][0] ?? current;

  const template = templateSelectorOf(resource);
  // What the HCL set did not come from the template.
  const byTemplate = template && current === undefined && !texts.has(undefined) && tableBy(template, choices);
  if (byTemplate) return templateLookup(resource, template, name, byTemplate);

  const isKept =
    current !== undefined && (texts.has(undefined) || isShared || (keepsCurrent && resource.inputs.isInModule));
  const otherwise = isKept ? current : commonest(choices, usual);
  // Callers out of view must not get what only today's guests have.
  const fallback =
    resource.inputs.hasHiddenCallers && usual !== undefined ? (current ?? literalText(usual)) : otherwise;
  const added = resource.inputs.add(input, choices, fallback);
  if (added !== undefined) return added;
  for (const selector of selectorsFor(resource, choices as [Choice, ...Choice[]])) {
    const table = tableBy(selector, choices);
    if (!table) continue;
    const exceptions = [...table].filter(([, value]) => value !== undefined && literalText(value) !== otherwise);
    return exceptionsText(
      selector,
      exceptions.map(([key, value]) => [key, literalText(value)]),
      otherwise,
    );
  }
  return undefined;
}
