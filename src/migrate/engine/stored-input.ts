import { merged } from '../../util/merge.ts';
import { PROVIDERS } from '../../providers/index.ts';
import type { StoredInput } from '../../providers/refresh.ts';
import type { Release } from '../../providers/releases.ts';
import { PLACEMENT_KEYS } from '../../pve/config.ts';
import type { GuestFacts } from '../../pve/facts.ts';
import { emptyGuest } from '../../pve/guest.ts';
import { settingOf } from '../../pve/settings.ts';
import { asIfCreated, isImported } from './imported.ts';
import { isRunning } from './power.ts';
import type { Instance, ReadBackContext } from './route.ts';

/** Where PVE lacks these, the providers read different things. */
const ALWAYS_SPELLED = ['agent', 'cpu', 'swap'];

/** The settings that the old state holds. Its own provider reads them back in the same spelling. */
function recordedEntries(
  { guest = emptyGuest('vm'), source, stored }: Instance,
  target: Release,
): GuestFacts['entries'] {
  const provider = PROVIDERS[source.provider];
  const settings =
    source.provider === target.provider
      ? provider.fields(provider.types[guest.kind], source).recordedIn(stored.attributes).entries
      : new Map([...guest.settings, ...ALWAYS_SPELLED.map((key) => [key, settingOf(guest, key)] as const)]);
  const entries: Record<string, string> = {};
  settings.forEach((text, key) => {
    if (typeof text === 'string' && text !== '' && !PLACEMENT_KEYS.includes(key))
      entries[key] = key === 'sshkeys' ? encodeURIComponent(text) : text;
  });
  return entries;
}

/** The best that is known of an instance's guest, for the target's `stored`. */
export function storedInput(instance: Instance, context: ReadBackContext): StoredInput {
  const { target, declared, ignores, schema } = context;
  const { guest = emptyGuest('vm'), facts, source, stored } = instance;
  const imported = isImported(instance) && source.provider === target.provider;
  const prior = imported ? asIfCreated(instance, context) : stored.attributes;
  return {
    release: target,
    schema,
    source,
    prior,
    imported,
    declared,
    ignores,
    guest: merged(guest, {
      running: isRunning(instance),
      entries: facts?.entries ?? recordedEntries(instance, target),
    }),
    inferred: !facts,
  };
}
