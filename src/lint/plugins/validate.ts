import { types } from 'node:util';
import { OWN_ACTIONS, type OwnRule } from '../../rules/own-contract.ts';
import { InputError } from '../../util/errors.ts';
import { isJsonObject } from '../../util/json.ts';
import { didYouMean, unknownKey } from '../../util/suggest.ts';
import { isOwnRuleId, RESERVED_PREFIXES } from '../policy/policy.ts';

export interface LoadedRule extends OwnRule {
  /** The plugin that it is from. */
  file: string;
}

const CHECKS = ['checkPlan', 'checkConfig'];
const KEYS = ['id', 'summary', 'docs', 'types', 'actions', ...CHECKS];

export const isRecord = (value: unknown): value is Record<string, unknown> => isJsonObject(value);

const isWordList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.length > 0 && value.every((word) => typeof word === 'string' && word !== '');

/** A misspelt key would leave a rule that never runs, or runs on everything. */
export function strayKeyIn(value: object, keys: readonly string[]): string | undefined {
  const stray = Object.keys(value).find((key) => !keys.includes(key));
  return stray === undefined ? undefined : unknownKey(stray, keys);
}

function faultOfId(id: unknown): string | undefined {
  if (typeof id === 'string' && isOwnRuleId(id)) return undefined;
  const reserved = RESERVED_PREFIXES.find((prefix) => typeof id === 'string' && id.startsWith(prefix));
  return reserved
    ? `Ids that start with ${reserved} are kept for built-in rules. Start it with your team's name.`
    : '"id" must be like "acme/needs-owner": two names of lower-case letters, digits and hyphens.';
}

function faultOfFilters({ types, actions }: Record<string, unknown>): string | undefined {
  if (types !== undefined && !isWordList(types)) return '"types" must be a list of one or more resource types.';
  if (types?.some((type) => type.includes('*'))) return '"types" takes no patterns. Leave it out to get every type.';
  if (actions === undefined) return undefined;
  const hint = ` The actions are ${OWN_ACTIONS.join(', ')}.`;
  if (!isWordList(actions)) return `"actions" must be a list of one or more actions.${hint}`;
  const stray = actions.find((action) => !OWN_ACTIONS.some((known) => known === action));
  return stray && `There is no action ${JSON.stringify(stray)}.${didYouMean(stray, OWN_ACTIONS) || hint}`;
}

function faultOfChecks(rule: Record<string, unknown>): string | undefined {
  const given = CHECKS.filter((name) => rule[name] !== undefined);
  for (const name of given) {
    if (typeof rule[name] !== 'function') return `"${name}" must be a function.`;
    if (types.isAsyncFunction(rule[name]) || types.isGeneratorFunction(rule[name]))
      return `"${name}" must report before it returns, so it cannot be async or a generator.`;
  }
  return given.length === 0 ? 'It needs "checkPlan", "checkConfig" or both.' : undefined;
}

function faultOfTexts({ summary, docs = '' }: Record<string, unknown>): string | undefined {
  if (typeof summary !== 'string') return '"summary" must be a string: one sentence that says what the rule finds.';
  return typeof docs === 'string' ? undefined : '"docs" must be a string.';
}

/** A checked copy of a rule, which the plugin can no longer edit. `position` names one that has no id. */
export function validRule(given: unknown, file: string, position = 1): LoadedRule {
  if (!isRecord(given)) throw new InputError(`${file}: rule ${position} must be an object.`);
  const rule = { ...given };
  const fault =
    strayKeyIn(rule, KEYS) ?? faultOfId(rule.id) ?? faultOfTexts(rule) ?? faultOfFilters(rule) ?? faultOfChecks(rule);
  if (fault) throw new InputError(`${file}: rule ${typeof rule.id === 'string' ? rule.id : position}: ${fault}`);
  const valid = rule as unknown as OwnRule;
  return Object.freeze({ ...valid, types: valid.types?.slice(), actions: valid.actions?.slice(), file });
}

/** `exported` is an ES module, or what CommonJS exports. */
export function rulesOfPlugin(exported: unknown, file: string): LoadedRule[] {
  const plugin = isRecord(exported) && 'default' in exported ? exported.default : exported;
  const form = 'A plugin ends in: export default { rules: [...] };';
  if (!isRecord(plugin)) throw new InputError(`${file}: its default export is not an object. ${form}`);
  const stray = strayKeyIn(plugin, ['rules']);
  if (stray || !Array.isArray(plugin.rules))
    throw new InputError(`${file}: ${stray ?? 'it exports no list of rules.'} ${form}`);
  return Array.from(plugin.rules, (rule: unknown, at) => validRule(rule, file, at + 1));
}
