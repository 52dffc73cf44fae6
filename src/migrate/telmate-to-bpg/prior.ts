import { stringIn, type Json, type JsonObject } from '../../util/json.ts';
import { isRunning, hasRunningAgent } from '../engine/power.ts';
import type { Instance, ReadBackContext } from '../engine/route.ts';
import { knownValuesOf, type Site } from '../engine/site.ts';
import { KEYS_TO_LIST } from './conversions.ts';
import { addressOf } from './steps/addresses.ts';
import { templateIdOf } from './steps/clone.ts';

/**
 * A block that bpg never reads, and replaces the guest for. The state must say exactly what the HCL says.
 * `old` is what Telmate's state says, for what the HCL leaves open.
 */
function asDeclared(declared: Site | undefined, path: string[], old: JsonObject | undefined): JsonObject[] {
  const parent = declared?.child(...path.slice(0, -1));
  const blocks = declared ? (parent ? parent.children(path.at(-1) ?? '') : []) : undefined;
  if (!blocks) return old ? [old] : [];
  return blocks.map((block) => {
    const values = Object.entries(knownValuesOf(block));
    return Object.fromEntries(values.map(([name, value]) => [name, value === undefined ? old?.[name] : value]));
  });
}

export function vmOrigin(instance: Instance, context: ReadBackContext): JsonObject {
  const { attributes: old } = instance.stored;
  const name = stringIn(old.clone);
  const id = name ? templateIdOf(name, instance, context) : old.clone_id;
  const reported = (address: Json | undefined): Json => (hasRunningAgent(instance) && address ? [[address]] : []);
  return {
    id: old.id,
    clone: asDeclared(context.declared, ['clone'], id ? { vm_id: id, full: old.full_clone } : undefined),
    started: isRunning(instance),
    migrate: true,
    reboot_after_update: old.automatic_reboot,
    ipv4_addresses: reported(addressOf(instance)),
    ipv6_addresses: reported(old.default_ipv6_address),
  };
}

export function containerOrigin(instance: Instance, { declared }: ReadBackContext): JsonObject {
  const { attributes: old } = instance.stored;
  const clone = old.clone ? { vm_id: old.clone, datastore_id: old.clone_storage, full: old.full === true } : undefined;
  const account = { password: old.password, keys: KEYS_TO_LIST.value(old.ssh_public_keys ?? null) };
  const hasAccount = Boolean(old.password) || Boolean(old.ssh_public_keys);
  const pool = declared?.value('pool_id');
  return {
    id: old.id,
    clone: asDeclared(declared, ['clone'], clone),
    started: isRunning(instance),
    pool_id: pool === undefined ? old.pool : pool,
    operating_system: asDeclared(declared, ['operating_system'], { template_file_id: old.ostemplate }),
    initialization: [
      { user_account: asDeclared(declared, ['initialization', 'user_account'], hasAccount ? account : undefined) },
    ],
  };
}
