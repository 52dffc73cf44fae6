import { PROVIDERS } from '../../../providers/index.ts';
import type { Release } from '../../../providers/releases.ts';
import { has, mayHideDrive } from '../../../providers/telmate/releases.ts';
import { isDrive, textAt } from '../../../pve/config.ts';
import { COLD_DRIVE_OPTIONS } from '../../../pve/devices.ts';
import { diffConfigs } from '../../../pve/diff.ts';
import { configOfFacts, guestsNamed } from '../../../pve/facts.ts';
import type { Drive, Nic } from '../../../pve/guest.ts';
import { waitsForRestart } from '../../../pve/hotplug.ts';
import { isZero, objectsIn } from '../../../util/json.ts';
import { runOnNode, showsPending } from '../node-commands.ts';
import { remarkOf, type Remark } from '../report.ts';
import type { Instance } from '../route.ts';
import type { InstanceChange } from '../state/edit-state.ts';

const RULE = 'core/pending-changes';

/** Whether a device that the state lacks came later. The old release may have left it unread, or as the template had it. */
function wasAdded(
  { instance: { source, stored }, context }: InstanceChange,
  key: string,
  device: Drive | Nic,
): boolean {
  if (isDrive(device) && device.kind !== 'disk' && device.kind !== 'cdrom') return false;
  if (has(source, 'hasDiskList')) return !mayHideDrive(source, !isZero(stored.attributes.disk), key);
  if (key === 'ide2' || (has(source, 'cannotReadIdeOrSata') && isDrive(device) && device.kind === 'disk')) return false;
  const { clone } = stored.attributes;
  const templates = typeof clone === 'string' ? guestsNamed(context.cluster, clone) : [];
  return !clone || (templates.length > 0 && templates.every(([, { entries }]) => !(key in entries)));
}

/** The keys that were changed in Proxmox since the state was written, and that a running VM takes only at a restart. */
function coldDrift(change: InstanceChange): string[] {
  const { source, stored, facts } = change.instance;
  if (!facts) return [];
  const fields = PROVIDERS[source.provider].fields(change.resource.type, source);
  const [recorded, current] = [fields.recordedIn(stored.attributes), configOfFacts(facts)];
  // Only 2.x stores a volume, and only 3.x a slot's name.
  const wasEditedByHand = objectsIn(stored.attributes.disk).some(
    ({ volume, slot }) => volume && typeof slot === 'string',
  );
  const drift = diffConfigs(recorded, current).filter(({ key, before, after, fields: options }) => {
    if (wasEditedByHand && isDrive(before ?? after)) return false;
    const waits = waitsForRestart((name) => textAt(current, name), key, before, after);
    if (!before && typeof after === 'object') return waits && wasAdded(change, key, after);
    // The state may lack what the old release did not read.
    if (!recorded.entries.get(key) || !current.entries.has(key) || fields.partWithKey(key)?.unread) return false;
    if (key === 'balloon' && textAt(recorded, key) === textAt(current, key)) return false;
    return isDrive(before) ? options.some((option) => COLD_DRIVE_OPTIONS.includes(option)) : waits;
  });
  return drift.map(({ key }) => key);
}

/** While a change is pending in Proxmox, no plan of the target is empty. */
export function knownPending(instance: Instance, target: Release): Remark[] {
  const keys = Object.keys(instance.facts?.live ?? {}).join(', ');
  if (!keys || !showsPending(instance, target)) return [];
  const message = `A change of ${keys} is pending in Proxmox. Until the VM is restarted, no plan is empty.`;
  const wayOut = runOnNode(instance, [['qm', 'reboot', String(instance.guest?.vmid)]]);
  return [remarkOf(RULE, { message, ...wayOut }, instance)];
}

/** The same where the guest facts may not tell: `qm config` shows such a change as made. */
export function possiblyPending(change: InstanceChange): Remark[] {
  const { instance, changed, context } = change;
  if (!changed || !showsPending(instance, context.target)) return [];
  if (instance.facts?.live) return knownPending(instance, context.target);
  const keys = coldDrift(change).join(', ');
  if (!keys) return [];
  const message = `${keys} changed in Proxmox, and the guest facts do not tell whether that still waits for a restart. If it does, no plan is empty.`;
  const help = 'Pass --from-api, or a copy of /etc/pve/nodes as --guest-configs. Or leave out --no-verify.';
  return [remarkOf(RULE, { message, help }, instance)];
}
