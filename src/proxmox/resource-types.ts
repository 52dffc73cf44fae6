import type { Guest } from './guest.ts';
import { providerOfSource, type ProviderName } from './releases.ts';

/** The types that the guest model can read. */
const MODELLED_GUESTS = new Map<string, Guest['kind']>([
  ['proxmox_vm_qemu', 'vm'],
  ['proxmox_lxc', 'container'],
  ['proxmox_virtual_environment_vm', 'vm'],
  ['proxmox_virtual_environment_container', 'container'],
]);

const GUESTS = new Map<string, Guest['kind']>([
  ...MODELLED_GUESTS,
  ['proxmox_lxc_guest', 'container'],
  ['proxmox_vm', 'vm'],
  ['proxmox_cloned_vm', 'vm'],
  ['proxmox_virtual_environment_vm2', 'vm'],
  ['proxmox_virtual_environment_cloned_vm', 'vm'],
]);

const TELMATE_TYPE = /^proxmox_(vm_qemu|lxc|lxc_disk|lxc_guest|pool|cloud_init_disk|storage_iso|ha_groups)$/;

export function guestKindOf(type: string): Guest['kind'] | undefined {
  return GUESTS.get(type);
}

export function isModelledGuest(type: string): boolean {
  return MODELLED_GUESTS.has(type);
}

/** The two providers share no type, so the type decides where the source is missing or is a private mirror's. */
export function providerOfType(type: string, source?: string): ProviderName | undefined {
  if (!type.startsWith('proxmox_')) return undefined;
  if (TELMATE_TYPE.test(type)) return 'telmate';
  return type.startsWith('proxmox_virtual_environment_') || !source || providerOfSource(source) ? 'bpg' : undefined;
}
