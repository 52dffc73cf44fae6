import { getNodeValue, type Node } from 'jsonc-parser';
import type { Json } from '../../util/json.ts';
import type { Location } from '../../util/location.ts';
import { didYouMean } from '../../util/suggest.ts';
import { matchesAddress } from './address-pattern.ts';
import { EQUALITIES, type Equality } from './equality.ts';
import { JsoncFile } from './jsonc.ts';
import { parsePathPattern } from './path-pattern.ts';
import {
  type Allowance,
  checkDate,
  checkRuleId,
  type KnownRules,
  type NoiseEntry,
  type Policy,
  RULE_LEVELS,
  type RuleLevel,
} from './policy.ts';

const VERSION = 1;
const KEYS = ['$schema', 'version', 'plugins', 'rules', 'allow', 'noise'];

export interface PluginEntry {
  /** A path from the config file, or a package. */
  name: string;
  location: Location;
}

function readLevels(file: JsoncFile, node: Node, known: KnownRules): Map<string, RuleLevel> {
  const levels = new Map<string, RuleLevel>();
  for (const [id, value] of file.membersOf(node, '"rules"')) {
    checkRuleId(id, known, file.at(value.parent ?? value));
    const level = RULE_LEVELS.find((name) => name === value.value);
    if (!level) throw file.error(value, `A rule's level is "error", "warning" or "off".`);
    levels.set(id, level);
  }
  return levels;
}

function readAllowEntry(file: JsoncFile, node: Node, known: KnownRules): Allowance {
  const { members, required, text } = file.entry(node, 'allow entry', ['rule', 'address', 'reason', 'expires']);
  const rule = checkRuleId(text('rule'), known, file.at(required('rule')));
  const pattern = text('address');
  const expires = members.get('expires');
  return {
    by: 'config',
    rule,
    reason: text('reason'),
    expires: expires && checkDate(text('expires'), file.at(expires)),
    subject: `${rule} on ${pattern}`,
    location: file.at(node),
    covers: (finding) => matchesAddress(pattern, finding.address ?? ''),
  };
}

function readEqualities(file: JsoncFile, node: Node): Equality[] {
  return (node.type === 'array' && node.children?.length ? node.children : [node]).map((item) => {
    const equality = EQUALITIES.find((name) => name === item.value);
    if (equality) return equality;
    const hint = typeof item.value === 'string' ? didYouMean(item.value, EQUALITIES) : '';
    throw file.error(item, `"equal" is one of ${EQUALITIES.join(', ')}, or a list of them.${hint}`);
  });
}

function readNoiseEntry(file: JsoncFile, node: Node): NoiseEntry {
  const { members, required, text } = file.entry(node, 'noise entry', ['type', 'path', 'equal', 'default', 'reason']);
  const [type, path] = [text('type'), parsePathPattern(text('path'))];
  if (/[*\s]|^\w+\.\w/.test(type))
    throw file.error(required('type'), '"type" is one resource type, without a name or *.');
  if (!path) throw file.error(required('path'), '"path" must be like tags, rule.ports or labels["a.b"].');
  const equal = readEqualities(file, required('equal'));
  const fallback = equal.includes('default') ? required('default') : members.get('default');
  if (fallback && !equal.includes('default')) throw file.error(fallback, '"default" needs "equal": "default".');
  // The parser's objects have no prototype, and so would equal none of a plan's.
  const value = fallback && (JSON.parse(JSON.stringify(getNodeValue(fallback))) as Json);
  return { type, path, equal, default: value, reason: text('reason'), location: file.at(node) };
}

export interface ConfigFile {
  plugins: PluginEntry[];
  /** The rest of the file names rules, so it is read once the plugins have told theirs. */
  policy(known: KnownRules): Policy;
}

/** Reads `.tfpx.jsonc`. `config.schema.json` describes the same format to editors. */
export function parseConfigFile(path: string, text: string): ConfigFile {
  const file = new JsoncFile(path, text, 'config file');
  const members = file.open('version', VERSION, KEYS);
  const rules = members.get('rules');
  return {
    plugins: file
      .itemsOf(members.get('plugins'), 'plugins', 'files')
      .map((node) => ({ name: file.textOf(node, 'A plugin'), location: file.at(node) })),
    policy: (known) => ({
      levels: rules ? readLevels(file, rules, known) : new Map(),
      allowances: file.itemsOf(members.get('allow'), 'allow').map((node) => readAllowEntry(file, node, known)),
      noise: file.itemsOf(members.get('noise'), 'noise').map((node) => readNoiseEntry(file, node)),
    }),
  };
}
