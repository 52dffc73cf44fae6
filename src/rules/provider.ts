import type { Guest } from '../pve/guest.ts';
import type { Release } from '../providers/releases.ts';
import type { ResourceChange } from '../terraform/plan.ts';
import type { JsonObject } from '../util/json.ts';
import type { ProviderChange } from './change.ts';
import type { Impact } from './verdict.ts';

/** What the plan linter must know of a Proxmox provider, beside its rules. */
export interface Provider {
  readGuest(values: JsonObject, type: string, release: Release): Guest;
  vmidOf(values: JsonObject): number | undefined;
  /**
   * The releases that could have planned these resources, going by attribute names, oldest first.
   * Each is linted, so one may stand for a run of releases that no rule tells apart. Called once for a plan.
   */
  fingerprint(resources: readonly ResourceChange[]): Release[];
  /** Whether their attribute names allow that `release` planned these resources. */
  mayHavePlanned(release: Release, resources: readonly ResourceChange[]): boolean;
  /** What an in-place update of a guest does, once every rule has run. A rule can only make it worse. */
  impactOfUpdate(change: ProviderChange): Impact;
}
