import { guestOf } from '../pve/config.ts';
import type { Guest } from '../pve/guest.ts';
import type { JsonObject } from '../util/json.ts';
import { merged } from '../util/merge.ts';
import { bpg } from './bpg/provider.ts';
import { Prediction } from './prediction.ts';
import type { PlannedChange, Provider } from './provider.ts';
import type { ProviderName, Release } from './releases.ts';
import { telmate } from './telmate/provider.ts';

export const PROVIDERS: Record<ProviderName, Provider> = { telmate, bpg };

/** The guest that some attributes describe. With `only`, just what those top-level attributes have a part in. */
export function readGuest(type: string, values: JsonObject, release: Release, only?: readonly string[]): Guest {
  const provider = PROVIDERS[release.provider];
  const fields = provider.fields(type, release);
  const parts = only && new Set(only.flatMap((name) => fields.partsOf(name)));
  return merged(guestOf(fields.read(values, 'stored', parts)), { vmid: provider.vmidOf(values) });
}

/** The same for all of an object in state. */
export function recordedGuest(type: string, attributes: JsonObject, release: Release): Guest {
  const provider = PROVIDERS[release.provider];
  return merged(guestOf(provider.fields(type, release).recordedIn(attributes)), { vmid: provider.vmidOf(attributes) });
}

/** What applying a change to a VM or container does. */
export const predict = (change: PlannedChange): Prediction =>
  new Prediction(change, PROVIDERS[change.release.provider]);
