import type { GuestFacts } from '../../../pve/facts.ts';
import { isFrom } from '../../../providers/releases.ts';
import { isIn, SENDS_EMPTY_VALUES, V3 } from '../../../providers/telmate/behaviour.ts';
import { isZero } from '../../../providers/telmate/values.ts';
import type { ProviderChange } from '../../change.ts';
import { requestOf, valueBefore } from './request.ts';
import { memoized } from './values.ts';

/** Something that an update sends although no line of the plan shows it. */
export interface HiddenSetting {
  /** PVE's key. */
  key: string;
  /** What happens to the guest, if it is more than a default being written out. */
  effect?: string;
  /** PVE holds it as a pending change. */
  waits: boolean;
}

/** Attributes that 3.x sends on every update, and their keys. PVE reads an absent one as its default. */
const ALWAYS_SENT = { agent: 'agent', bios: 'bios', kvm: 'kvm', qemu_os: 'ostype', scsihw: 'scsihw' };

function defaultsWrittenOut(change: ProviderChange, { entries }: GuestFacts): HiddenSetting[] {
  const request = requestOf(change);
  const isSent = (name: string): boolean =>
    request.sets(name) || (name === 'agent' && isFrom(change.release, '3.0.1-rc2'));
  return Object.entries(ALWAYS_SENT)
    .filter(([name, key]) => !(key in entries) && change.linesAt(name).length === 0 && isSent(name))
    .map(([, key]) => ({ key, waits: true }));
}

function emptyValuesSent(change: ProviderChange, { entries }: GuestFacts): HiddenSetting[] {
  const request = requestOf(change);
  const found: HiddenSetting[] = [];
  if (request.sets('balloon')) return found;
  if (!('balloon' in entries)) found.push({ key: 'balloon', effect: 'removes the balloon device', waits: true });
  if ('shares' in entries) found.push({ key: 'shares', effect: 'resets the memory shares', waits: false });
  // PVE 7 has no such key, so its absence tells something only on a guest that no such release has updated yet.
  if (!('balloon' in entries || 'ciupgrade' in entries) && !request.sets('ciupgrade')) {
    found.push({ key: 'ciupgrade', effect: 'turns off the package upgrade of cloud-init (on PVE 8)', waits: false });
  }
  return found;
}

export const hiddenSettingsOf = memoized((change: ProviderChange): HiddenSetting[] => {
  const { release, facts } = change;
  if (!isIn(release, V3)) return [];
  const found = facts ? defaultsWrittenOut(change, facts) : [];
  if (facts && isIn(release, SENDS_EMPTY_VALUES)) found.push(...emptyValuesSent(change, facts));
  // PVE deletes `bootdisk` when it is sent a boot order alone.
  const hasBootDisk = facts
    ? 'bootdisk' in facts.entries
    : !change.resource.hidden && !isZero(valueBefore(change, 'bootdisk'));
  if (hasBootDisk && requestOf(change).text('boot')?.includes('order=')) found.push({ key: 'bootdisk', waits: true });
  return found;
});
