import type { Guest } from '../pve/guest.ts';
import type { JsonObject } from '../util/json.ts';
import { providerOfSource, type ProviderName } from './releases.ts';

/** The types that the guest model can read. */
const MODELLED_GUESTS = new Map<string, Guest['kind']>([
  ['proxmox_vm_qemu', 'vm'],
  ['proxmox_lxc', 'container'],
  ['proxmox_virtual_environment_vm', 'vm'],
  ['proxmox_virtual_environment_container', 'container'],
]);

export const CLONED_VM_TYPES = ['proxmox_cloned_vm', 'proxmox_virtual_environment_cloned_vm'];

/** Guests of the types that are not modelled, and of those to come, go by name: `proxmox_vm`, `proxmox_lxc_guest`. */
const GUEST_NAME =
  /^proxmox_(?:\w+_)?(?:lxc|container|ct|vm|qemu|guest|virtual_?machine)\d*(?:_(?:guest|instance|clone|template|v\d+))*$/i;
const GUEST_ATTRIBUTES = ['memory', 'cpu', 'rootfs', 'network_device', 'networkDevices'];

const TELMATE_TYPE = /^proxmox_(vm_qemu|lxc|lxc_disk|lxc_guest|pool|cloud_init_disk|storage_iso|ha_groups)$/;

const kinds = new Map<string, Guest['kind'] | undefined>(MODELLED_GUESTS);

/** With `values`, a type of any name counts if it has what only a guest has. */
export function guestKindOf(type: string, values?: JsonObject | null): Guest['kind'] | undefined {
  if (!kinds.has(type)) {
    const isContainer = /_(lxc|container|ct)/i.test(type);
    kinds.set(type, GUEST_NAME.test(type) ? (isContainer ? 'container' : 'vm') : undefined);
  }
  const kind = kinds.get(type);
  if (kind || !values || !type.startsWith('proxmox_') || !GUEST_ATTRIBUTES.some((name) => name in values)) return kind;
  return 'rootfs' in values ? 'container' : 'vm';
}

export function isModelledGuest(type: string): boolean {
  return MODELLED_GUESTS.has(type);
}

/** The two providers share no type, so the type decides where the source is missing or is a private mirror's. */
export function providerOfType(type: string, source?: string): ProviderName | undefined {
  if (!type.startsWith('proxmox_')) return undefined;
  if (TELMATE_TYPE.test(type)) return 'telmate';
  return type.startsWith('proxmox_virtual_environment_') || !source ? 'bpg' : providerOfSource(source);
}
