import type { GuestFacts } from '../../../proxmox/pve/facts.ts';
import type { ProviderChange } from '../../change.ts';
import { requestOf } from './request.ts';

const indexes = new WeakMap<object, Map<string | undefined, GuestFacts[]>>();

/** The VMs of the guest facts that have this name. */
export function vmsNamed({ cluster }: ProviderChange, name: string | undefined): GuestFacts[] {
  if (!cluster || name === undefined) return [];
  let index = indexes.get(cluster);
  if (!index) {
    indexes.set(cluster, (index = new Map<string | undefined, GuestFacts[]>()));
    for (const guest of cluster.values()) {
      if (!index.get(guest.entries.name)?.push(guest)) index.set(guest.entries.name, [guest]);
    }
  }
  return index.get(name) ?? [];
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
