import type { Json, JsonObject } from '../../util/json.ts';
import type { Release } from '../releases.ts';
import { CANNOT_MIGRATE, isIn, RC08, RC1, V2, V3, type Span } from './behaviour.ts';
import { CLOUD_INIT_ATTRIBUTES } from './names.ts';
import { CONTAINER_TYPE, isZero } from './values.ts';

const ALWAYS: Span = {};

const during = (span: Span, names: readonly string[]): [string, Span][] => names.map((name) => [name, span]);

/** An update leaves these out when they are empty, so PVE keeps the value that it has. */
const NEVER_CLEARED = {
  vm: new Map([
    ...during(ALWAYS, ['args', 'boot', 'bootdisk', 'hotplug', 'machine', 'name', 'qemu_os', 'scsihw', 'smbios']),
    ...during({ upTo: '3.0.1-rc1' }, ['tags']),
    ...during({ upTo: '3.0.1-rc3' }, ['desc', ...CLOUD_INIT_ATTRIBUTES]),
    ...during({ upTo: '3.0.2-rc05' }, ['startup']),
    ...during({ from: '2.9.12' }, ['vga']),
    ...during({ from: '2.9.12', upTo: '3.0.1-rc1' }, ['agent']),
    ...during({ from: '2.9.12', upTo: '3.0.1-rc3' }, ['balloon', 'vcpus']),
  ]),
  container: new Map([
    ...during(ALWAYS, ['cores', 'description', 'features', 'hookscript', 'hostname', 'nameserver', 'ostype']),
    ...during(ALWAYS, ['rootfs', 'searchdomain', 'startup', 'tags', 'template']),
  ]),
};

/** An update leaves these out whatever their value. */
const NEVER_UPDATED = {
  vm: new Map([
    ...during(V2, ['cloudinit_cdrom_storage']),
    ...during(V3, ['bootdisk']),
    ...during(RC1, ['disk']),
    ...during({ upTo: '2.9.12' }, ['qemu_os']),
    ...during({ upTo: '3.0.1-rc6' }, ['target_nodes']),
    ...during(CANNOT_MIGRATE, ['target_node']),
  ]),
  container: new Map([...during(ALWAYS, ['unprivileged']), ...during({ from: '3.0.1-rc7' }, ['target_node'])]),
};

/** Devices that stay on a VM when their block goes, by PVE's key without its number. */
const NEVER_REMOVED = new Map([
  ...during(V2, ['ide', 'sata', 'scsi', 'virtio']),
  ...during({ upTo: '3.0.1-rc3' }, ['serial']),
  ...during({ upTo: '3.0.1-rc4' }, ['hostpci', 'net', 'usb']),
  ...during(ALWAYS, ['tpmstate']),
]);

function isEmpty(value: Json | undefined): boolean {
  if (typeof value !== 'object' || value === null) return isZero(value);
  return Object.values(value).every(isEmpty);
}

const kindOf = (type: string): 'vm' | 'container' => (type === CONTAINER_TYPE ? 'container' : 'vm');

export function isNeverUpdated(type: string, release: Release, attribute: string): boolean {
  const span = NEVER_UPDATED[kindOf(type)].get(attribute);
  return span !== undefined && isIn(release, span);
}

/** Whether an update passes on the value that `values` give a top-level attribute. */
export function isSent(type: string, release: Release, attribute: string, values: JsonObject): boolean {
  if (isNeverUpdated(type, release, attribute)) return false;
  // This release can stop a VM, but has no code to start one.
  if (attribute === 'vm_state' && isIn(release, RC1)) return values.vm_state === 'stopped';
  const span = NEVER_CLEARED[kindOf(type)].get(attribute);
  return !(span && isIn(release, span) && isEmpty(values[attribute]));
}

/** Whether an update deletes a key such as `net1` or `scsi0` that no block declares. */
export function removesUndeclared(type: string, release: Release, key: string): boolean {
  if (type === CONTAINER_TYPE) return true;
  if (key === 'efidisk0') return isIn(release, RC08);
  const span = NEVER_REMOVED.get(key.replace(/\d+$/, ''));
  return !span || !isIn(release, span);
}

/** Attributes that steer the provider or a provisioner. No update sends them to PVE. */
export const PROVIDER_SETTINGS: readonly string[] = [
  ...['additional_wait', 'agent_timeout', 'ci_wait', 'clone_wait', 'guest_agent_ready_timeout', 'timeouts'],
  ...['automatic_reboot', 'automatic_reboot_severity', 'force_create', 'oncreate', 'os_type', 'preprovision'],
  ...['define_connection_info', 'skip_ipv4', 'skip_ipv6', 'ssh_forward_ip', 'ssh_private_key'],
];
