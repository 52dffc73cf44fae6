import { PROVIDERS } from '../../../providers/index.ts';
import { isDrive, textAt } from '../../../pve/config.ts';
import { COLD_DRIVE_OPTIONS } from '../../../pve/devices.ts';
import { diffConfigs } from '../../../pve/diff.ts';
import { configOfFacts } from '../../../pve/facts.ts';
import { waitsForRestart } from '../../../pve/hotplug.ts';
import { runOnNode, showsPending } from '../node-commands.ts';
import { remarkOf, type Remark } from '../report.ts';
import type { InstanceChange } from '../state/edit-state.ts';

/** The keys that were changed in Proxmox since the state was written, and that a running VM takes only at a restart. */
function coldDrift({ instance: { source, stored, facts }, resource }: InstanceChange): string[] {
  if (!facts) return [];
  const fields = PROVIDERS[source.provider].fields(resource.type, source);
  const [recorded, current] = [fields.read(stored.attributes, 'stored'), configOfFacts(facts)];
  const drift = diffConfigs(recorded, current).filter(({ key, before, after, fields: options }) => {
    // The state may lack what the old release did not read.
    if (!recorded.entries.get(key) || !current.entries.has(key) || fields.partWithKey(key)?.unread) return false;
    if (key === 'balloon' && textAt(recorded, key) === textAt(current, key)) return false;
    if (isDrive(before)) return options.some((option) => COLD_DRIVE_OPTIONS.includes(option));
    return waitsForRestart((name) => textAt(current, name), key, before, after);
  });
  return drift.map(({ key }) => key);
}

/** While a change is pending in Proxmox, no plan of the target is empty. `qm config` shows such a change as made. */
export function possiblyPending(change: InstanceChange): Remark[] {
  const { instance, changed, context } = change;
  if (!changed || !showsPending(instance, context.target)) return [];
  const live = instance.facts?.live;
  const keys = (live ? Object.keys(live) : coldDrift(change)).join(', ');
  if (!keys) return [];
  const message = live
    ? {
        message: `A change of ${keys} is pending in Proxmox. Until the VM is restarted, no plan is empty.`,
        ...runOnNode(instance, [['qm', 'reboot', String(instance.guest?.vmid)]]),
      }
    : {
        message: `${keys} changed in Proxmox, and the guest facts do not tell whether that still waits for a restart. If it does, no plan is empty.`,
        help: 'Pass --from-api, or a copy of /etc/pve/nodes as --guest-configs. Or leave out --no-verify.',
      };
  return [remarkOf('core/pending-changes', message, instance)];
}
