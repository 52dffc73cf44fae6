import { isUpTo } from '../../providers/span.ts';
import { bootOrderOf } from '../../pve/settings.ts';
import type { JsonObject } from '../../util/json.ts';
import { isRunning } from '../engine/instances.ts';
import type { Instance } from '../engine/route.ts';

/** Any update sends the whole VM. Where PVE lacks a key that is sent, the change goes pending and the provider restarts the VM. */
export function firstUpdateRestarts(instance: Instance, attributes: JsonObject): string[] {
  const { guest, facts, source } = instance;
  if (!guest || !isRunning(instance)) return [];
  const lacks = (key: string, sentFrom: string): boolean =>
    facts ? facts.entries[key] === undefined : !guest.settings.has(key) && isUpTo(source, sentFrom);
  const maybe = facts ? '' : 'may have ';
  const causes: [boolean, string][] = [
    [lacks('ostype', '3.0.2-rc09'), `it ${maybe || 'has '}no OS type in Proxmox, and the provider always sends one`],
    [
      facts !== undefined && lacks('agent', ''),
      'it has no agent setting in Proxmox, and the provider always sends one',
    ],
    [
      lacks('balloon', '3.0.1-rc3') && attributes.balloon === 0,
      'balloon = 0 takes its balloon device away (set balloon to the memory size)',
    ],
    [
      guest.settings.has('bootdisk') && bootOrderOf(guest).length > 0,
      'Proxmox then deletes its stale bootdisk setting',
    ],
    [
      Object.entries(facts?.entries ?? {}).some(
        ([key, value]) => key.startsWith('hostpci') && /rombar=1|pcie=0/.test(value),
      ),
      'the provider respells its PCI device',
    ],
  ];
  return causes.filter(([applies]) => applies).map(([, cause]) => cause);
}
