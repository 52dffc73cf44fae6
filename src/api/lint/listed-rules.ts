import type { LoadedRule } from '../../lint/plugins/validate.ts';
import { isOwnRuleId } from '../../lint/policy/policy.ts';
import { leading, printable } from '../../report/printable.ts';
import { InputError } from '../../util/errors.ts';
import { currentMasker } from '../../util/masker.ts';
import type { ConfigOptions } from '../options.ts';
import { explainedIds, explainRule, listRules } from '../rules.ts';
import { readConfigFile } from './policy.ts';

/** The built-in rules need no config file, so only one that the user named can fail the list. */
async function readableOwnRules(options: ConfigOptions): Promise<LoadedRule[]> {
  try {
    return (await readConfigFile(options)).ownRules;
  } catch (error) {
    if (!(error instanceof InputError) || options.config !== undefined) throw error;
    options.onWarning?.(`listing only the built-in rules. ${error.message}`);
    return [];
  }
}

/** The built-in rules, and then the user's own. */
export async function listAllRules(options: ConfigOptions): Promise<{ id: string; summary: string }[]> {
  const ownRules = await readableOwnRules(options);
  const masker = currentMasker();
  return [...listRules(), ...ownRules.map(({ id, summary }) => ({ id, summary: printable(masker.mask(summary)) }))];
}

/** No plugin is run to explain what is built in. */
export async function explainAnyRule(rule: string, options: ConfigOptions): Promise<string> {
  const id = rule.toLowerCase();
  if (!isOwnRuleId(id) || explainedIds().includes(id)) return explainRule(rule);
  const { ownRules } = await readConfigFile(options);
  const own = ownRules.find((each) => each.id === id);
  if (!own)
    return explainRule(
      rule,
      ownRules.map((each) => each.id),
    );
  const parts = [`# ${id}`, own.summary, own.docs?.trim(), `It is your own rule, from ${own.file}.`];
  const page = currentMasker().mask(parts.filter(Boolean).join('\n\n'));
  return `${page.replaceAll('\t', '    ').split(/\r?\n/).map(leading).join('\n')}\n`;
}
