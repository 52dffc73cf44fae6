import { attributesOf, blocksOf, contentOf, remove } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { keepWhere } from '../../hcl/edit/dynamic.ts';
import { argument, operand, sourceOf } from '../../hcl/edit/source-text.ts';
import { parseExpression } from '../../hcl/parse.ts';
import type { Expression } from '../../hcl/syntax.ts';
import type { Json } from '../../util/json.ts';
import { isUnset } from '../engine/state/conform.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { sitesIn } from '../engine/site.ts';
import { possibleValues } from '../engine/values/possible.ts';

export const textsIn = (body: DraftBlock): string[] => attributesOf(body).map(({ text }) => text);

const isBlank = (value: Json | undefined): boolean =>
  value !== undefined && (isUnset(value) || ['"0"', '{}'].includes(JSON.stringify(value)));

const isBlankLiteral = (expression: Expression): boolean => expression.kind === 'literal' && isBlank(expression.value);

function negated(condition: string): string {
  const test = parseExpression(condition);
  if (test.kind !== 'binary' || test.operator !== '==') return `!${operand(condition)}`;
  return `${sourceOf(condition, test.left)} != ${sourceOf(condition, test.right)}`;
}

const isWrittenOut = (expression: Expression): boolean =>
  (expression.kind === 'call' && expression.name === 'file') ||
  expression.kind === 'template' ||
  (expression.kind === 'literal' && !isBlank(expression.value));

/** A condition that an expression has a value, for the ways in which it is known to lack one. */
function hasValue(text: string, values: (Json | undefined)[]): string {
  const choice = parseExpression(text);
  if (choice.kind === 'conditional' && isBlankLiteral(choice.whenFalse) && isWrittenOut(choice.whenTrue))
    return sourceOf(text, choice.condition);
  if (choice.kind === 'conditional' && isBlankLiteral(choice.whenTrue) && isWrittenOut(choice.whenFalse))
    return negated(sourceOf(text, choice.condition));
  // `==` tells an empty list or map from `[]` and `{}`.
  if (values.some((value) => typeof value === 'object' && value !== null))
    return values.includes(null) ? `try(length(${argument(text)}), 0) > 0` : `length(${argument(text)}) > 0`;
  const kinds = values.filter((value) => value !== null && value !== undefined);
  const blanks = new Set(values.filter(isBlank).map((value) => JSON.stringify(value)));
  if (kinds.some((value) => typeof value === 'number')) blanks.add('0');
  return [...blanks].map((blank) => `${operand(text)} != ${blank}`).join(' && ');
}

/**
 * Telmate took an empty setting for none, but in bpg a block that holds only such settings is a standing diff.
 * So the block stays only where one of `texts`, as Telmate had them, has a value.
 */
export function keepWhileSet(resource: ResourceDraft, parent: DraftBlock, block: DraftBlock, texts: string[]): void {
  const sites = sitesIn(resource.sites, block);
  const inputs = texts.filter((text) => parseExpression(text).kind !== 'literal');
  const constants = texts.map(parseExpression).filter((expression) => expression.kind === 'literal');
  if (constants.some(({ value }) => !isBlank(value))) return;
  if (inputs.length === 0) return remove(parent, block);
  const around = sites.length > 0 ? sites : resource.sites;
  const values = new Map(inputs.map((text) => [text, possibleValues(around, text)]));
  if (![...values.values()].every((possible) => possible.some(isBlank))) return;
  // Terraform may refuse a for_each that is sensitive. The guests then decide.
  if (sites.some((site) => inputs.some((text) => site.isSensitive(text)))) return;
  keepWhere(block, [...values].map(([text, possible]) => hasValue(text, possible)).join(' || '));
  // Inside, a lone input is never null.
  const [only, ...others] = attributesOf(contentOf(block));
  if (only && others.length === 0 && values.size === 1 && [...values.values()].flat().includes(null))
    only.text = only.text.replace(/^try\(((?:compact|split|regexall)\(.*), null\)$/, '$1');
}

/** The same for the blocks of one type, each by its own attributes. */
export function keepEachWhileSet(resource: ResourceDraft, parent: DraftBlock, type: string): void {
  for (const block of blocksOf(parent, type)) keepWhileSet(resource, parent, block, textsIn(contentOf(block)));
}
