import type { JsonObject } from '../../util/json.ts';

export const BPG_VM = 'proxmox_virtual_environment_vm';
export const BPG_CONTAINER = 'proxmox_virtual_environment_container';

/** `vm_id` is -1 in old state and unknown on a create, so the resource's id comes first. The last two are Pulumi's names for that. */
export function bpgVmidOf({ id, vm_id: vmid, resourceId, vmId }: JsonObject): number | undefined {
  return [id, vmid, resourceId, vmId].map(Number).find((number) => Number.isInteger(number) && number > 0);
}

/** What a guest reports of its network. */
export const REPORTED = [
  'ipv4_addresses',
  'ipv6_addresses',
  'mac_addresses',
  'network_interface_names',
  'ipv4',
  'ipv6',
];
