import { InputError } from '../util/errors.ts';
import { groupBy } from '../util/group.ts';
import { stringIn, type JsonObject } from '../util/json.ts';
import { oncePer } from '../util/memo.ts';
import { currentMasker } from '../util/masker.ts';
import { merged } from '../util/merge.ts';
import { emptyConfig, guestOf, type GuestConfig } from './config.ts';
import { parseEntry } from './entry-text.ts';
import type { Guest } from './guest.ts';
import { addGuestSecrets } from './secrets.ts';

/** A guest as PVE itself describes it. */
export interface GuestFacts extends Guest {
  /** PVE's keys in PVE's spelling, as its API gives them. Only here does an absent key differ from its default. */
  entries: Readonly<Record<string, string>>;
  /** The major version of PVE. Only its API tells. */
  pveMajor?: number;
  pveMinor?: number;
  /** Its whole entry among the cluster's HA resources, which is empty if it has none. Only the API tells. */
  haEntry?: JsonObject;
  /** Set if the list of guests shows it under high availability, whether or not `ha` is known. */
  isUnderHa?: true;
  /** What the guest runs with, for each key that has a pending change. Unset if the source does not tell of those. */
  live?: Readonly<Record<string, string | undefined>>;
}

/** By VM id. */
export interface ClusterFacts extends ReadonlyMap<number, GuestFacts> {
  /** Set if they came from the API. */
  api?: Pick<GuestFacts, 'pveMajor'>;
}

const byName = oncePer((cluster: ClusterFacts) => groupBy(cluster, ([, { entries }]) => entries.name));

/** The guests and templates of one name, each after its id. */
export function guestsNamed(cluster: ClusterFacts, name: string): readonly [number, GuestFacts][] {
  return byName(cluster).get(name) ?? [];
}

/** The guests that a command needs. The API is also asked for all templates, since a clone names its source. */
export interface WantedGuests {
  vmids: Iterable<number>;
  names?: Iterable<string>;
  /** Sees every entry of the API's list of guests, and says whether that guest is needed too. */
  where?: (listed: JsonObject) => boolean;
}

/** The file in a folder of guest facts that holds the output of `LIST_GUESTS`. */
export const GUEST_LIST = 'resources.json';
export const LIST_GUESTS = 'pvesh get /cluster/resources --type vm --output-format json';

/** From an entry of `/cluster/resources`. The status of a guest on a node that is down is `unknown`. */
export function placementOf(listed: JsonObject): Pick<GuestFacts, 'node' | 'pool' | 'running' | 'isUnderHa'> {
  const { node, pool, status, hastate } = listed;
  const running = !status || status === 'unknown' ? undefined : status !== 'stopped';
  return { node: stringIn(node), pool: stringIn(pool), running, ...(hastate ? { isUnderHa: true } : {}) };
}

export const GRANT_AUDIT = 'Give the user, and the token too, VM.Audit on /vms and Pool.Audit on /pool';

/** Advice for a user who may have passed --from-api already. PVE hides what a token may not see, and answers 200. */
export function withoutAskingAgain(advice: string, facts: ClusterFacts | undefined): string {
  if (!facts?.api) return advice;
  const hidden = `The API did not list that guest or its template: it is gone, or hidden from this token. ${GRANT_AUDIT}.`;
  return advice
    .split(/(?<=\.) /)
    .map((sentence) => (sentence.includes('--from-api') ? hidden : sentence))
    .join(' ');
}

/** While a guest is being cloned, created or restored, its configuration holds a lock and at most a comment. */
export function isBeingMade(entries: GuestFacts['entries']): boolean {
  return 'lock' in entries && Object.keys(entries).every((key) => /^(lock|description|digest)$/.test(key));
}

/** The facts without the guests that are being made, which is an error for one that is needed. */
export function finishedGuests(
  guests: Iterable<[number, GuestFacts]>,
  needed: Iterable<number>,
): Map<number, GuestFacts> {
  const all = new Map(guests);
  for (const vmid of needed) {
    if (!isBeingMade(all.get(vmid)?.entries ?? {})) continue;
    throw new InputError(
      `Guest ${vmid} is still being made: its configuration holds only a lock. Take the guest facts again when that task has ended.`,
    );
  }
  return new Map([...all].filter(([, { entries }]) => !isBeingMade(entries)));
}

/** PVE's own bookkeeping, which describes nothing that a user configures. */
const BOOKKEEPING_KEY = /^(digest|lock|meta|parent|snaptime|vmgenid|unused\d+)$/;

/** What `live` holds, from a configuration with its pending changes and the same without them. */
export function pendingIn(entries: GuestFacts['entries'], current: GuestFacts['entries']): GuestFacts['live'] {
  const keys = Object.keys({ ...entries, ...current }).filter((key) => !BOOKKEEPING_KEY.test(key));
  return Object.fromEntries(keys.flatMap((key) => (entries[key] === current[key] ? [] : [[key, current[key]]])));
}

/** The facts as a configuration. What they do not tell of node, pool and power is left out. */
export function configOfFacts(facts: Pick<GuestFacts, 'kind' | 'entries'> & Partial<Guest>): GuestConfig {
  const config = emptyConfig(facts.kind);
  for (const [key, text] of Object.entries(facts.entries)) {
    if (!BOOKKEEPING_KEY.test(key)) config.entries.set(key, parseEntry(facts.kind, key, text));
  }
  if (facts.node) config.entries.set('node', facts.node);
  if (facts.pool) config.entries.set('pool', facts.pool);
  if (facts.ha) config.entries.set('hastate', facts.ha.state).set('hagroup', facts.ha.group ?? '');
  if (facts.running !== undefined) config.entries.set('status', facts.running ? 'running' : 'stopped');
  return config;
}

/** Reads the keys of a guest's configuration. Only a container has a `rootfs`. */
export function guestFromPve(
  entries: Readonly<Record<string, string>>,
  kind: Guest['kind'] = 'rootfs' in entries ? 'container' : 'vm',
): GuestFacts {
  currentMasker().learn((masker) => addGuestSecrets(masker, entries));
  return merged(guestOf(configOfFacts({ kind, entries })), { entries });
}
