import { PROVIDERS } from '../../providers/index.ts';
import type { StoredInput } from '../../providers/refresh.ts';
import { PLACEMENT_KEYS } from '../../pve/config.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import { emptyGuest } from '../../pve/guest.ts';
import type { Instance, ReadBackContext } from './route.ts';

/** The settings that the old state holds, spelled as PVE would give them. */
function recordedEntries({ guest, source, stored }: Instance): GuestFacts['entries'] {
  const provider = PROVIDERS[source.provider];
  const fields = provider.fields(provider.types[guest?.kind ?? 'vm'], source);
  const settings = [...fields.read(stored.attributes, 'stored').entries];
  return Object.fromEntries(
    settings.flatMap(([key, text]) => {
      if (typeof text !== 'string' || text === '' || PLACEMENT_KEYS.includes(key)) return [];
      return [[key, key === 'sshkeys' ? encodeURIComponent(text) : text]];
    }),
  );
}

/** The best that is known of an instance's guest, for the target's `stored`. */
export function storedInput(
  instance: Instance,
  { target, declared, ignores, schema }: ReadBackContext,
  running = instance.guest?.running,
): StoredInput {
  const { guest = emptyGuest('vm'), facts, source, stored } = instance;
  return {
    ...{ release: target, schema, source, prior: stored.attributes, declared, ignores },
    guest: { ...guest, running, entries: facts?.entries ?? recordedEntries(instance) },
    inferred: !facts,
  };
}
