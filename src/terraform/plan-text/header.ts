import { parseAddress } from '../../hcl/address.ts';
import type { Action, ResourceChange } from '../plan.ts';

/** What the comments above a resource say. `drift` is a change that was found, not one that is planned. */
export type Header = Pick<
  ResourceChange,
  'address' | 'type' | 'reason' | 'deposed' | 'previousAddress' | 'importing' | 'createBeforeDestroy' | 'forgetsOld'
> & { action: Action | 'drift' };

const ADDRESS = String.raw`(?:[^\s"]|"(?:[^"\\]|\\.){0,2000}"){3,2000}`;
const HEADER = new RegExp(
  String.raw`^\s*(?:#\s+)?(${ADDRESS})(?: \(deposed object (\w+)\))? ((?:will|must|is tainted,|has) .*)`,
);
const OPENING =
  /^\s*(?:([-+.]\/[-+.]|<=|[-+~!.])\s+)?(resource|data|ephemeral) "([^"\s]+)" "([^"\s]+)" \{(\})?\s*(?:#.*)?$/;
const ANY_HEADER = new RegExp(String.raw`^\s*#\s+(${ADDRESS}) \S`);
const SUMMARY = /^\W{0,40}Plan:\W{1,4}(\d+ to [a-z]+(?:, \d+ to [a-z]+){0,9})/;

const PHRASES: [RegExp, Header['action'], string?][] = [
  [/^will be created/, 'create'],
  [/^will be updated in-place/, 'update'],
  [/^will be destroyed/, 'delete'],
  [/^will be read during apply/, 'read'],
  [/^must be replaced/, 'replace', 'replace_because_cannot_update'],
  [/^is tainted, so (?:it )?must be replaced/, 'replace', 'replace_because_tainted'],
  [/^will be replaced, as requested/, 'replace', 'replace_by_request'],
  [/^will be replaced due to changes in replace_triggered_by/, 'replace', 'replace_by_triggers'],
  [/^will (?:no longer be managed by|be removed from (?:the )?\w+ state)/, 'forget'],
  [/^(?:will be imported|has moved to )/, 'no-op'],
  [/^has (?:changed|been changed|been deleted)/, 'drift'],
];

/** How Terraform and OpenTofu go on after "replaced", under `destroy = false`. */
const KEEPS_OLD = /(?:existing object|older instance) will not be destroyed/;

const REASONS: [RegExp, string][] = [
  [/, which is not in configuration\)$/, 'delete_because_no_move_target'],
  [/^\(because (?:resource uses count or for_each|resource does not use )/, 'delete_because_wrong_repetition'],
  [/^\(because index \[/, 'delete_because_count_index'],
  [/^\(because key \[/, 'delete_because_each_key'],
  [/^\(because enabled is false/, 'delete_because_enabled_false'],
  [/^\(config refers to values not yet known/, 'read_because_config_unknown'],
  [/^\(depends on a resource or a module with changes pending/, 'read_because_dependency_pending'],
  [/^\(config will be reloaded to verify a check block/, 'read_because_check_nested'],
];

const ACTION_OF_MARKER: Record<string, Action> = {
  '+': 'create',
  '-': 'delete',
  '~': 'update',
  '!': 'update',
  '<=': 'read',
  '.': 'forget',
  '-/+': 'replace',
  '+/-': 'replace',
  './+': 'create',
  '+/.': 'create',
};

export function parseHeader(line: string): Header | undefined {
  const [, first = '', deposed, phrase = ''] = HEADER.exec(line) ?? [];
  const known = phrase ? PHRASES.find(([pattern]) => pattern.test(phrase)) : undefined;
  if (!known) return undefined;
  const moved = /^has moved to (.{0,4000}\S)/.exec(phrase)?.[1];
  const address = moved ?? first;
  const type = parseAddress(address)?.type;
  if (!type) return undefined;
  const header: Header = { address, type, action: known[1], reason: known[2], deposed };
  if (moved) header.previousAddress = first;
  if (header.action === 'replace' && KEEPS_OLD.test(phrase)) return { ...header, action: 'create', forgetsOld: true };
  if (phrase.startsWith('will be imported')) header.importing = true;
  return header;
}

/** Inside a plan, a comment that starts with an address announces an action, even in words that tfpx does not know. */
export function parseUnknownHeader(line: string): Header | undefined {
  const address = ANY_HEADER.exec(line)?.[1] ?? '';
  const type = /(?:^|\.)action\./.test(address) ? undefined : parseAddress(address)?.type;
  return type ? { address, type, action: 'other' } : undefined;
}

/** Takes in a line between the header and the resource, such as `# (moved from …)`, or says that it is none. */
export function addRemark(header: Header, line: string): boolean {
  const text = line.trim();
  if (!/^[#(]/.test(text) || parseHeader(line)) return false;
  const remark = text.replace(/^#\s*/, '');
  const moved = /^\(moved from (.+)\)$/.exec(remark)?.[1];
  const absent = /^\(because (.{1,4000}) is not in configuration\)$/.exec(remark)?.[1];
  const reason = REASONS.find(([pattern]) => pattern.test(remark))?.[1];
  if (moved) header.previousAddress = moved;
  else if (/^\(?(?:imported |will be imported first)/.test(remark)) header.importing = true;
  else if (reason) header.reason = reason;
  else if (absent) header.reason = `delete_because_${parseAddress(absent) ? 'no_resource_config' : 'no_module'}`;
  return true;
}

/** What the `resource "TYPE" "NAME" {` line says by itself. It has neither the module nor the instance key. */
export function parseOpening(line: string): (Header & { isEmpty: boolean }) | undefined {
  const [, marker = '', mode, type, name, closed] = OPENING.exec(line) ?? [];
  if (!type) return undefined;
  return {
    address: `${mode === 'resource' ? '' : `${mode}.`}${type}.${name}`,
    type,
    action: ACTION_OF_MARKER[marker] ?? 'other',
    createBeforeDestroy: marker === '+/-' || undefined,
    forgetsOld: marker === './+' || marker === '+/.' || undefined,
    isEmpty: closed !== undefined,
  };
}

/** The counts of the `Plan:` line, by verb: `add`, `change`, `destroy`, `import`, `forget`. */
export function parseSummary(line: string): Map<string, number> | undefined {
  const counts = SUMMARY.exec(line)?.[1]?.split(', ');
  return counts && new Map(counts.map((count) => [count.slice(count.lastIndexOf(' ') + 1), parseInt(count, 10)]));
}

/** Whether a line cannot belong to the resource before it, which must then have lost its end. */
export function startsSection(line: string): boolean {
  return /^\s*(?:```|~~~)/.test(line) || SUMMARY.test(line) || OPENING.test(line) || parseHeader(line) !== undefined;
}
