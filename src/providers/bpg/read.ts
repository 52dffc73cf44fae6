import type { AttributePath } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { emptyGuest, type Guest } from '../../pve/guest.ts';
import { CONTAINER_SECTIONS } from './container.ts';
import type { Section } from './section.ts';
import { blockIn, BPG_CONTAINER, bpgVmidOf, fieldOf } from './values.ts';
import { VM_SECTIONS } from './vm.ts';

const SECTIONS: Record<Guest['kind'], ReadonlyMap<string, Section>> = {
  vm: new Map(Object.entries(VM_SECTIONS)),
  container: new Map(Object.entries(CONTAINER_SECTIONS)),
};

/**
 * Reads the state or planned values of a bpg VM or container, of any release from 0.30.
 * A block that a clone leaves out is its template's, and so is missing from the result.
 */
export function readBpgGuest(type: string, attributes: JsonObject): Guest {
  const guest = emptyGuest(type === BPG_CONTAINER ? 'container' : 'vm');
  guest.vmid = bpgVmidOf(attributes);
  const isClone = blockIn(attributes.clone) !== undefined;
  for (const [name, section] of SECTIONS[guest.kind]) {
    const value = attributes[name] ?? [];
    if (!isClone || !Array.isArray(value) || value.length > 0) section.read(guest, attributes[name], attributes);
  }
  return guest;
}

/** What one top-level attribute alone says of a guest. */
export function readAttribute(kind: Guest['kind'], name: string, value: Json | undefined): Guest {
  const guest = emptyGuest(kind);
  SECTIONS[kind].get(name)?.read(guest, value, {});
  return guest;
}

/** Whether `readAttribute` takes in the value at `path`. */
export function isModelled(kind: Guest['kind'], [name, ...inner]: AttributePath): boolean {
  return SECTIONS[kind].get(String(name))?.fields.includes(fieldOf(inner)) ?? false;
}

const PROVIDER_ONLY =
  /^(timeout_\w+|\w+_on_destroy|migrate|reboot(_after_update)?|agent\.timeout|(agent\.)?wait_for_ip(\.\w+)?)$/;

/** Whether the value at `path` steers the provider, and is no part of the guest. */
export function isProviderSetting(path: AttributePath): boolean {
  return PROVIDER_ONLY.test(path[0] === 'agent' ? fieldOf(path) : String(path[0]));
}
