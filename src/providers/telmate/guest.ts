import type { JsonObject } from '../../util/json.ts';
import { emptyGuest, type Guest } from '../../pve/guest.ts';
import { CONTAINER_PARTS } from './container.ts';
import type { Part } from './part.ts';
import { CONTAINER_TYPE } from './values.ts';
import { VM_PARTS } from './vm.ts';

const byAttribute = (parts: readonly Part[]): ReadonlyMap<string, Part> =>
  new Map(parts.flatMap((part) => part.attributes.map((name) => [name, part] as const)));

const VM = { kind: 'vm', parts: VM_PARTS, byAttribute: byAttribute(VM_PARTS) } as const;
const CONTAINER = { kind: 'container', parts: CONTAINER_PARTS, byAttribute: byAttribute(CONTAINER_PARTS) } as const;

const readerOf = (type: string): typeof VM | typeof CONTAINER => (type === CONTAINER_TYPE ? CONTAINER : VM);

/**
 * The guest that a `proxmox_vm_qemu` or `proxmox_lxc` of any release describes.
 * With `parts`, only those are read.
 */
export function readTelmateGuest(
  type: string,
  attributes: JsonObject,
  parts: Iterable<Part> = readerOf(type).parts,
): Guest {
  const guest = emptyGuest(readerOf(type).kind);
  for (const part of parts) part.read(attributes, guest);
  return guest;
}

/** The part that a top-level attribute belongs to. One that the model does not cover has none. */
export function partOf(type: string, attribute: string): Part | undefined {
  return readerOf(type).byAttribute.get(attribute);
}
