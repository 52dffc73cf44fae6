import { guestOf, PLACEMENT_KEYS, type GuestConfig } from '../pve/config.ts';
import { formatEntry } from '../pve/entry-text.ts';
import type { ClusterFacts, GuestFacts } from '../pve/facts.ts';
import type { Guest } from '../pve/guest.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import type { Release } from './releases.ts';
import type { BlockSchema } from './schema.ts';
import { vmidOf } from './telmate/read.ts';

/** A block of the HCL, as one instance sees it. */
export interface Declared {
  readonly path: AttributePath;
  /** `null` if the attribute is not set, nothing if it is not known. */
  value(name: string): Json | undefined;
  /** The known values, in the shape that state has. */
  values(only?: readonly string[]): JsonObject;
  has(name: string): boolean;
  /** Nothing, if their number is not known. */
  children(type: string): Declared[] | undefined;
  child(...types: string[]): Declared | undefined;
}

export interface StoredInput {
  type: string;
  release: Release;
  /** What PVE has, with its node, pool and status. */
  config: GuestConfig;
  /** By default, the one in `prior`. */
  vmid?: number;
  /** Set if `config` was read from `prior`, so that a key which it lacks may be in PVE all the same. */
  inferred?: boolean;
  /** The text that `config` was parsed from. Only it has the spelling of a drive or NIC. */
  texts?: GuestFacts['entries'];
  /** The state before the refresh, under this provider's names. */
  prior?: JsonObject;
  /** The release that managed the guest until now. By default, `release`. */
  source?: Release;
  /** With it, what a refresh leaves alone is taken from the HCL and not from `prior`, so that the next plan is empty. */
  declared?: Declared;
  ignores?: (path: AttributePath) => boolean;
  /** The other guests, among them the template of a clone. */
  cluster?: ClusterFacts;
  /** bpg needs these for now. */
  schema?: BlockSchema;
  defaultAt?: (dotted: string) => Json | undefined;
}

/** One guest, as a provider's Read sees it. */
export interface Refresh extends StoredInput {
  prior: JsonObject;
  source: Release;
  ignores: (path: AttributePath) => boolean;
  guest: Guest;
  /** PVE's keys in PVE's spelling, unless they are only inferred. */
  entries?: GuestFacts['entries'];
}

function textsOf({ entries }: GuestConfig): GuestFacts['entries'] {
  const own = [...entries].filter(([key, entry]) => entry && !PLACEMENT_KEYS.includes(key));
  return Object.fromEntries(own.map(([key, entry]) => [key, typeof entry === 'string' ? entry : formatEntry(entry)]));
}

export function refreshOf(input: StoredInput, vmidOf: (values: JsonObject) => number | undefined): Refresh {
  const { config, prior = {}, source = input.release, ignores = () => false, vmid = vmidOf(prior) } = input;
  const entries = input.inferred ? undefined : (input.texts ?? textsOf(config));
  return { ...input, prior, source, ignores, entries, guest: { ...guestOf(config), vmid } };
}
