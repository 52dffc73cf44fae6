import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { refuseDeepJson } from '../../util/json-depth.ts';
import { locate } from '../../hcl/locate.ts';
import type { Location } from '../../util/location.ts';
import { didYouMean } from '../../util/suggest.ts';
import { matchesAddress } from './address-pattern.ts';
import { type Allowance, checkDate, checkRuleId, errorAt, type Policy, RULE_LEVELS, type RuleLevel } from './policy.ts';

const VERSION = 1;
const MAX_DEPTH = 16;

interface ConfigFile {
  path: string;
  text: string;
  ruleIds: readonly string[];
}

const at = (file: ConfigFile, node: Node): Location => locate(file, node.offset);

function parse(file: ConfigFile): Node {
  refuseDeepJson(file.text, MAX_DEPTH, (at) => errorAt(locate(file, at), `Nested deeper than ${MAX_DEPTH} levels.`));

  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (root && !first) return root;
  const problem = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'empty';
  throw errorAt(locate(file, first?.offset ?? 0), `The config file is not valid JSON: ${problem.toLowerCase()}.`);
}

function membersOf(file: ConfigFile, node: Node, what: string): Map<string, Node> {
  if (node.type !== 'object') throw errorAt(at(file, node), `${what} must be an object.`);
  const members = new Map<string, Node>();
  for (const property of node.children ?? []) {
    const [key, value] = property.children as [Node, Node];
    const name = key.value as string;
    if (members.has(name)) throw errorAt(at(file, key), `${JSON.stringify(name)} is set twice.`);
    members.set(name, value);
  }
  return members;
}

function checkKeys(file: ConfigFile, members: Map<string, Node>, keys: readonly string[]): void {
  for (const [name, value] of members) {
    if (keys.includes(name)) continue;
    const hint = didYouMean(name, keys) || ` The keys are ${keys.join(', ')}.`;
    throw errorAt(at(file, value.parent ?? value), `Unknown key ${JSON.stringify(name)}.${hint}`);
  }
}

function textOf(file: ConfigFile, node: Node, key: string): string {
  const value: unknown = node.value;
  if (typeof value === 'string' && value.trim()) return value.trim();
  throw errorAt(at(file, node), `"${key}" must be a string that is not empty.`);
}

function readLevels(file: ConfigFile, node: Node): Map<string, RuleLevel> {
  const levels = new Map<string, RuleLevel>();
  for (const [id, value] of membersOf(file, node, '"rules"')) {
    checkRuleId(id, file.ruleIds, at(file, value.parent ?? value));
    const level = RULE_LEVELS.find((name) => name === value.value);
    if (!level) throw errorAt(at(file, value), `A rule's level is "error", "warning" or "off".`);
    levels.set(id, level);
  }
  return levels;
}

function readEntry(file: ConfigFile, node: Node): Allowance {
  const location = at(file, node);
  const members = membersOf(file, node, 'An allow entry');
  checkKeys(file, members, ['rule', 'address', 'reason', 'expires']);
  const required = (key: string): string => {
    const value = members.get(key);
    if (!value) throw errorAt(location, `This allow entry needs "${key}".`);
    return textOf(file, value, key);
  };

  const rule = checkRuleId(required('rule'), file.ruleIds, at(file, members.get('rule') ?? node));
  const pattern = required('address');
  const expires = members.get('expires');
  return {
    by: 'config',
    rule,
    reason: required('reason'),
    expires: expires && checkDate(textOf(file, expires, 'expires'), at(file, expires)),
    subject: `${rule} on ${pattern}`,
    location,
    covers: (finding) => matchesAddress(pattern, finding.address ?? ''),
  };
}

/** Reads `.tfpx.jsonc`. `config.schema.json` describes the same format to editors. */
export function parseConfigFile(path: string, text: string, ruleIds: readonly string[]): Policy {
  const file = { path, text, ruleIds };
  const root = parse(file);
  const members = membersOf(file, root, 'The config file');
  const version = members.get('version');
  // Before the keys: those of a later version would be reported as misspelt.
  if (version && version.value !== VERSION) {
    throw errorAt(at(file, version), `This tfpx reads only "version": ${VERSION} of the config file.`);
  }
  checkKeys(file, members, ['$schema', 'version', 'rules', 'allow']);
  if (!version) throw errorAt(at(file, root), `The config file needs "version": ${VERSION}.`);

  const [rules, allow] = [members.get('rules'), members.get('allow')];
  if (allow && allow.type !== 'array') throw errorAt(at(file, allow), '"allow" must be a list of entries.');
  return {
    levels: rules ? readLevels(file, rules) : new Map(),
    allowances: (allow?.children ?? []).map((entry) => readEntry(file, entry)),
  };
}
