import { attributesOf, blocksOf, contentOf, remove } from '../../hcl/edit/body.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { keepWhere } from '../../hcl/edit/dynamic.ts';
import { operand, sourceOf } from '../../hcl/edit/source-text.ts';
import { parseExpression } from '../../hcl/parse.ts';
import type { Expression } from '../../hcl/syntax.ts';
import type { Json } from '../../util/json.ts';
import { isUnset } from '../engine/state/conform.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { sitesIn } from '../engine/site.ts';

export const textsIn = (body: DraftBlock): string[] => attributesOf(body).map(({ text }) => text);

const isBlank = (value: Json | undefined): boolean => value !== undefined && (isUnset(value) || value === '0');

const isBlankLiteral = (expression: Expression): boolean => expression.kind === 'literal' && isBlank(expression.value);

const isWrittenOut = (expression: Expression): boolean =>
  expression.kind === 'template' || (expression.kind === 'literal' && !isBlank(expression.value));

/** A condition that an expression has a value, for the ways in which it is known to lack one. */
function hasValue(text: string, values: (Json | undefined)[]): string {
  const choice = parseExpression(text);
  if (choice.kind === 'conditional' && isBlankLiteral(choice.whenFalse) && isWrittenOut(choice.whenTrue))
    return sourceOf(text, choice.condition);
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
  if (!sites.some((site) => inputs.every((text) => isBlank(site.evaluate(text))))) return;
  // Terraform may refuse a for_each that is sensitive. The guests then decide.
  if (sites.some((site) => inputs.some((text) => site.isSensitive(text)))) return;
  const conditions = [...new Set(inputs)].map((text) =>
    hasValue(
      text,
      sites.map((site) => site.evaluate(text)),
    ),
  );
  keepWhere(block, conditions.join(' || '));
}

/** The same for the blocks of one type, each by its own attributes. */
export function keepEachWhileSet(resource: ResourceDraft, parent: DraftBlock, type: string): void {
  for (const block of blocksOf(parent, type)) keepWhileSet(resource, parent, block, textsIn(contentOf(block)));
}
