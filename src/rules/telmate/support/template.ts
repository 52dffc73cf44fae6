import { type GuestFacts, guestsNamed } from '../../../pve/facts.ts';
import type { ProviderChange } from '../../change.ts';
import { requestOf } from './request.ts';

/** The VMs of the guest facts that have this name. */
export function vmsNamed({ cluster }: ProviderChange, name: string | undefined): GuestFacts[] {
  if (!cluster || name === undefined) return [];
  return guestsNamed(cluster, name).map(([, guest]) => guest);
}

/** The VM that a new guest is cloned from, if the guest facts have it. Of several, the provider takes the one on its node. */
export function templateOf(change: ProviderChange): GuestFacts | undefined {
  if (!change.cluster || change.action === 'update') return undefined;
  const request = requestOf(change);
  const id = request.value('clone_id');
  if (typeof id === 'number' && id > 0) return change.cluster.get(id);
  const named = vmsNamed(change, request.text('clone'));
  return named.find(({ node }) => node === request.text('target_node')) ?? named[0];
}
