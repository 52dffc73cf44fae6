import type { AttributePath } from '../../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import type { Scalar } from '../../pve/options.ts';

export const BPG_VM = 'proxmox_virtual_environment_vm';
export const BPG_CONTAINER = 'proxmox_virtual_environment_container';

/** The blocks of one type. Terraform stores a block that sets nothing as null, and its position counts. */
export function blocksIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.map((block) => (isJsonObject(block) ? block : {})) : [];
}

/** The block of a type that has at most one. */
export function blockIn(value: Json | undefined): JsonObject | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  return isJsonObject(value[0]) ? value[0] : {};
}

export function stringsIn(value: Json | undefined): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** A value as PVE takes it: a list is joined by `;`. */
export function scalarIn(value: Json | undefined): Scalar {
  if (Array.isArray(value)) return stringsIn(value).join(';');
  return isJsonObject(value) ? undefined : value;
}

/** `vm_id` is -1 in old state and unknown on a create, so the resource's id comes first. The last two are Pulumi's names for that. */
export function bpgVmidOf({ id, vm_id: vmid, resourceId, vmId }: JsonObject): number | undefined {
  return [id, vmid, resourceId, vmId].map(Number).find((number) => Number.isInteger(number) && number > 0);
}

/** A path without its indexes: `disk.speed.read`. */
export function fieldOf(path: AttributePath): string {
  let field = '';
  for (const step of path) if (typeof step === 'string') field = field ? `${field}.${step}` : step;
  return field;
}
