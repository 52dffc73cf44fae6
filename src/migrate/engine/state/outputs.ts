import { isDeepStrictEqual } from 'node:util';
import type { Configuration } from '../../../hcl/configuration.ts';
import { evaluate } from '../../../hcl/evaluate.ts';
import { locate } from '../../../hcl/locate.ts';
import { constantOf } from '../../../hcl/settings.ts';
import { toJson } from '../../../hcl/value.ts';
import { attributeOf } from '../../../hcl/walk.ts';
import type { State } from '../../../terraform/state/state.ts';
import { isJsonObject, type Json, type JsonObject } from '../../../util/json.ts';
import { hasRunningAgent } from '../power.ts';
import { remarkOf, warningOf, type Remark } from '../report.ts';
import { isUnset } from './conform.ts';
import type { InstanceChange } from './edit-state.ts';

function valueOf(configuration: Configuration, output: string): Json | undefined {
  const block = configuration.root.outputs.get(output)?.block;
  const expression = block && attributeOf(block, 'value')?.expression;
  return expression && toJson(evaluate(expression, configuration.scope));
}

/** Terraform's type for a value. Lists and tuples look alike, so the type that was stored decides. */
function typeOf(value: Json | undefined, stored: Json | undefined): Json {
  const [kind, inner] = Array.isArray(stored) ? stored : [];
  if (value === null || value === undefined) return stored ?? 'dynamic';
  if (typeof value !== 'object') return typeof value === 'boolean' ? 'bool' : typeof value;
  if (kind === 'list' || kind === 'set' || kind === 'map')
    return [
      kind,
      typeOf(
        Object.values(value).find((item) => item !== null),
        inner,
      ),
    ];
  const innerAt = (key: string | number): Json | undefined => (inner as JsonObject | undefined)?.[key];
  if (Array.isArray(value)) return ['tuple', value.map((item, at) => typeOf(item, innerAt(at)))];
  return ['object', Object.fromEntries(Object.entries(value).map(([key, item]) => [key, typeOf(item, innerAt(key))]))];
}

const withSmallMacs = (value: Json | undefined): string =>
  JSON.stringify(value ?? null).replace(/\b[\dA-F]{2}(?::[\dA-F]{2}){5}\b/g, (mac) => mac.toLowerCase());

/**
 * The outputs whose value the new provider reads differently, such as a `vmid` that the old one left empty.
 * Left as they were, they would be the only change in the next plan.
 */
export function changedOutputs(
  state: State,
  before: Configuration,
  after: Configuration,
  reason = 'the new provider reads the guest differently',
): { outputs: Map<string, JsonObject>; notes: Remark[] } {
  const outputs = new Map<string, JsonObject>();
  const notes: Remark[] = [];
  for (const [name, { file, block }] of before.root.outputs) {
    const entry = state.outputs[name];
    const stored = isJsonObject(entry) ? entry : {};
    const [old, value] = [valueOf(before, name), valueOf(after, name)];
    if (old === undefined || value === undefined || isDeepStrictEqual(stored.value ?? null, value)) continue;
    // One that the migration does not move is left to the user, even if it is stale. But some releases store an output
    // with a new guest's MAC address in capitals, and the guest's own in small letters.
    if (isDeepStrictEqual(old, value) && withSmallMacs(stored.value) !== withSmallMacs(value)) continue;
    const sensitive = constantOf(block, 'sensitive') === true;
    outputs.set(name, { value, type: typeOf(value, stored.type), ...(sensitive && { sensitive }) });
    const message = `The output "${name}" gets another value, because ${reason}. The state now has that value.`;
    notes.push(
      warningOf(
        'core/outputs',
        { message, help: 'Check whatever reads this output.' },
        { location: locate(file, block.start) },
      ),
    );
  }
  return { outputs, notes };
}

const ANY_ADDRESS = '203.0.113.1';

/** Stands an address in for one that the new provider will get from the guest's agent, and the old one did not record. */
export function withAnyAddress(change: InstanceChange): InstanceChange {
  const { instance, attributes, changed } = change;
  const { default_ipv4_address: address, define_connection_info: asks, ipv4_addresses: addresses } = attributes;
  const isOpen = addresses ? isUnset(addresses) : asks === true && address === null;
  if (!changed || !isOpen || instance.source.provider !== 'telmate' || !hasRunningAgent(instance)) return change;
  const reported = addresses
    ? { ipv4_addresses: [[ANY_ADDRESS]] }
    : { default_ipv4_address: ANY_ADDRESS, ssh_host: ANY_ADDRESS };
  return { ...change, attributes: { ...attributes, ...reported } };
}

/** The outputs that depend on such an address. */
export function outputsThatDiffer(migrated: Configuration, probed: Configuration): Remark[] {
  return [...migrated.root.outputs]
    .filter(([name]) => !isDeepStrictEqual(valueOf(migrated, name), valueOf(probed, name)))
    .map(([name, { file, block }]) => {
      const message = `The output "${name}" will hold an address that only a guest's agent can tell, so the next plan would change it.`;
      const help =
        'Leave out --no-verify: the verification plan asks the agent. Or take the output out until after the upgrade.';
      return remarkOf('core/outputs', { message, help }, { location: locate(file, block.start) });
    });
}
