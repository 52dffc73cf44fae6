const LONG = 'proxmox_virtual_environment_';
const SHORT = 'proxmox_';

/** The type that a short name was introduced for. `proxmox_vm` is the experimental `vm2`, and not the usual VM. */
export function longNameOf(type: string): string | undefined {
  if (!type.startsWith(SHORT) || type.startsWith(LONG)) return undefined;
  return LONG + (type === 'proxmox_vm' ? 'vm2' : type.slice(SHORT.length));
}
