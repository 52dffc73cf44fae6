import { readPackageFile } from '../host.ts';
import { RULES } from '../rules/index.ts';
import { InputError } from '../util/errors.ts';
import { didYouMean } from '../util/suggest.ts';

export const RULE_IDS = RULES.map(({ id }) => id);

export function listRules(): { id: string; summary: string }[] {
  return RULES.map(({ id, summary }) => ({ id, summary })).sort((one, other) => (one.id < other.id ? -1 : 1));
}

/** The page's sections, by the id of a migration's blocker, note or step. */
export function migrationMessages(): Map<string, string> {
  const [, ...sections] = readPackageFile('docs/migration-messages.md').toString().split(/^## /m);
  return new Map(sections.map((section) => [section.replace(/\s[^]*/, ''), section.trimEnd()]));
}

export function explainedIds(): string[] {
  return [...new Set([...RULE_IDS, ...migrationMessages().keys()])];
}

/** The rule's page and what the id means in a migration, whichever there are, in Markdown. */
export function explainRule(rule: string, ownIds: readonly string[] = []): string {
  const id = rule.toLowerCase();
  const page = RULE_IDS.includes(id) ? readPackageFile(`docs/rules/${id}.md`).toString() : undefined;
  const section = migrationMessages().get(id);
  if (page) return section ? `${page}\n## In a migration${section.slice(id.length)}\n` : page;
  if (section) return `# ${section}\n`;
  throw new InputError(
    `There is no such rule.${didYouMean(id, [...explainedIds(), ...ownIds])} Run tfpx rules to list them.`,
  );
}
