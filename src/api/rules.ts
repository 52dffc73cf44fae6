import { readText } from '../files/read.ts';
import { packageFile } from '../package-files.ts';
import { RULES } from '../rules/index.ts';
import { InputError } from '../util/errors.ts';
import { didYouMean } from '../util/suggest.ts';

export const RULE_IDS = RULES.map(({ id }) => id);

export function listRules(): { id: string; summary: string }[] {
  return RULES.map(({ id, summary }) => ({ id, summary })).sort((one, other) => (one.id < other.id ? -1 : 1));
}

/** The rule's page, in Markdown. */
export function explainRule(rule: string): string {
  const id = rule.toLowerCase();
  if (RULE_IDS.includes(id)) return readText(packageFile(`docs/rules/${id}.md`));
  throw new InputError(`There is no such rule.${didYouMean(id, RULE_IDS)} Run tfpx rules to list them.`);
}
