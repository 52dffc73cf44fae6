import { BPG } from '../../providers/bpg/releases.ts';
import type { Refusal } from '../../pve/calls.ts';
import { isPredicted, type ProviderChange } from '../change.ts';
import { attributesCausing, linesIfAny } from '../lines.ts';
import { named, say, type Phrase } from '../phrase.ts';
import type { Claim, CoreRule } from '../rule.ts';

type Wording = (keys: Phrase, change: ProviderChange) => [message: Phrase, help: Phrase];

const WORDING: Record<Refusal['reason'], Wording> = {
  'balloon-above-memory': () => [
    'The balloon is the least memory that the VM keeps, and it is above the memory.',
    'Lower the balloon.',
  ],
  'boot-disk-removed': (keys) => [
    say`${keys} has no block any more, but is in the boot order.`,
    say`Put the block back, or take the disk out of {boot_order} first.`,
  ],
  'boot-order': (keys) => [
    say`The boot order names ${keys}, which the VM will not have.`,
    'Name only declared drives and NICs in it.',
  ],
  crash: (keys) => [
    say`The provider cannot make this change of ${keys}.`,
    'Make it in Proxmox VE, then write the same here.',
  ],
  'disk-removed': (keys) => [
    say`${keys} has no block any more, and this release cannot take a disk off a VM.`,
    'Put the block back, or detach the disk in Proxmox VE first.',
  ],
  'empty-request': (_, { prediction }) => [
    say`The provider has nothing to send for ${named(prediction.edit.attributes)}, and Proxmox VE refuses its empty request.`,
    'Make the change with pct, or apply it together with another, such as a new description.',
  ],
  'foreign-volume': (keys) => [
    say`The provider does not count the volume on ${keys} as this VM's own.`,
    'Make the change in Proxmox VE, then write the same here.',
  ],
  'format-mismatch': (keys) => [
    say`The volume on ${keys} has another format than the one that is sent.`,
    'Write the format that the volume has. If qm config shows another in format=, take that option out with qm set.',
  ],
  'invalid-value': (keys) => [say`Proxmox VE does not accept the value for ${keys}.`, 'Correct it.'],
  'media-type': () => [
    'Proxmox VE cannot turn a CD drive into a disk, or the reverse, while the VM runs.',
    'Use a free slot, or stop the VM first.',
  ],
  'missing-volume': (keys) => [
    say`The volume that is sent for ${keys} does not exist.`,
    say`Keep the {disk blocks} in their order, and add new ones at the end.`,
  ],
  'not-running': () => [
    'This release reboots the container after the change although it is stopped.',
    'Upgrade the provider, or apply a second time.',
  ],
  protected: (keys) => [
    say`The guest is protected, so Proxmox VE refuses this change of ${keys}.`,
    say`Undo the change, or first apply {protection = false} on its own.`,
  ],
  'restart-forbidden': (keys) => [
    say`The change of ${keys} needs the VM powered off, which the {configuration} forbids.`,
    say`Shut the VM down first, or allow the restart for this {apply}.`,
  ],
  'second-cloud-init': (keys) => [
    say`A cloud-init drive is sent for ${keys}, and the VM has one in another slot.`,
    'Declare it in the slot that it has.',
  ],
  'set-and-delete': (keys) => [
    say`The request both sets and deletes ${keys}.`,
    'Make the two changes in separate applies.',
  ],
  shrink: (keys) => [say`${keys} cannot shrink.`, 'Write at least the size that it has.'],
  'template-undone': () => [
    'A template cannot be turned back into a guest.',
    say`Keep {template = true}, and clone it to get a guest.`,
  ],
  unplug: (keys) => [
    say`Proxmox VE cannot unplug ${keys} from the running VM, and keeps that change for its next start.`,
    'Undo the change, or stop the VM first.',
  ],
  'wrong-node': () => ['The requests go to a node that does not have the VM.', 'Migrate the VM in Proxmox VE first.'],
};

/** The refusals that are a bug of some releases of bpg. */
function fixOf(change: ProviderChange, reason: Refusal['reason']): string | undefined {
  if (change.release.provider !== 'bpg') return undefined;
  if (reason === 'disk-removed') return BPG.detachesDisks.from;
  if (reason === 'not-running') return BPG.leavesStoppedContainer.from;
  const isSkipped = reason === 'empty-request' && change.linesAt('device_passthrough').length === 0;
  return isSkipped ? BPG.skipsEmptyRequest.from : undefined;
}

/** Why an apply fails, with the lines that lead to it. */
export function claimForRefusal(change: ProviderChange, { reason, keys }: Refusal): Claim {
  const { prediction } = change;
  const names = reason === 'restart-forbidden' ? attributesCausing(change, keys) : keys;
  const [message, help] = WORDING[reason](named(names), change);
  const lines = prediction.differences.flatMap((each) => (keys.includes(each.key) ? prediction.linesOf(each) : []));
  return {
    lines: linesIfAny(lines),
    message: say`${message} The {apply} fails.`,
    help,
    fixedIn: fixOf(change, reason),
  };
}

export const updateFails: CoreRule = {
  id: 'core/update-fails',
  summary: 'An update of a guest fails, for a reason that has no rule of its own.',
  actions: ['update'],
  stage: 'summary',
  checkPlan(change, report) {
    if (!isPredicted(change) || change.hasHazard) return;
    const { refusal } = change.prediction.outcome;
    if (refusal) report.hazard(claimForRefusal(change, refusal));
  },
};
