import { BPG_CONTAINER, BPG_VM } from '../../providers/bpg/values.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { StoredInput } from '../../providers/refresh.ts';
import type { Release } from '../../providers/releases.ts';
import { CONTAINER_TYPE, VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { configOfFacts } from '../../pve/facts.ts';
import { emptyGuest } from '../../pve/guest.ts';
import type { Instance, ReadBackContext } from './route.ts';

/** The best that is known of an instance's guest, for the target's `stored`. */
export function storedInput(
  { guest = emptyGuest('vm'), facts, source, stored }: Instance,
  { target, declared, ignores, cluster, schema }: ReadBackContext,
  running = guest.running,
): StoredInput {
  const prior = stored.attributes;
  const typeUnder = ({ provider }: Release): string => TYPES[provider][guest.kind];
  const config = facts
    ? configOfFacts(facts)
    : PROVIDERS[source.provider].fields(typeUnder(source), source).read(prior, 'stored');
  const status = running === undefined ? '' : running ? 'running' : 'stopped';
  const placement = { node: guest.node, pool: guest.pool, hastate: guest.ha?.state, hagroup: guest.ha?.group, status };
  for (const [key, text = ''] of Object.entries(placement)) config.entries.set(key, text);
  return {
    ...{ type: typeUnder(target), release: target, config, vmid: guest.vmid, inferred: !facts, texts: facts?.entries },
    ...{ prior, source, declared, ignores, cluster, schema },
  };
}

const TYPES = { telmate: { vm: VM_TYPE, container: CONTAINER_TYPE }, bpg: { vm: BPG_VM, container: BPG_CONTAINER } };
