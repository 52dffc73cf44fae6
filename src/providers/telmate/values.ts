import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import type { RawOptions, Scalar } from '../../pve/options.ts';

export const VM_TYPE = 'proxmox_vm_qemu';
export const CONTAINER_TYPE = 'proxmox_lxc';
export const GUEST_TYPES: readonly string[] = [VM_TYPE, CONTAINER_TYPE];

/** The plugin SDK stores a zero for what is not set, so the provider cannot tell these from null. */
export function isZero(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length === 0 : !value;
}

export function scalarIn(value: Json | undefined): Scalar {
  return typeof value === 'object' ? undefined : value;
}

/** A value, unless it is a zero. */
export function nonZero(value: Json | undefined): Scalar {
  return scalarIn(value) || undefined;
}

export function textIn(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function numberIn(value: Json | undefined): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

/** A block that can occur once. The SDK writes null for one that sets nothing. */
export function blockIn(value: Json | undefined): JsonObject | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  return isJsonObject(value[0]) ? value[0] : {};
}

/** The attributes in `names` under PVE's names for them. */
export function renamed(block: JsonObject, names: Readonly<Record<string, string>>): RawOptions {
  const options: Record<string, Scalar> = {};
  for (const name in names) options[names[name] as string] = scalarIn(block[name]);
  return options;
}
