import type { Call } from '../pve/calls.ts';
import type { GuestConfig } from '../pve/config.ts';
import type { GuestFacts } from '../pve/facts.ts';
import type { Line } from '../terraform/changed-line.ts';
import type { Action, ResourceChange } from '../terraform/plan.ts';
import type { ResourceConfig } from '../terraform/resource-config.ts';
import type { JsonObject } from '../util/json.ts';
import { Edit } from './edit.ts';
import { Fields, type Part } from './fields.ts';
import type { StoredInput } from './refresh.ts';
import type { Release } from './releases.ts';

/** One resource's change under one release, with whatever else is known of it. */
export interface PlannedChange {
  readonly type: string;
  readonly action: Action;
  readonly release: Release;
  /** Empty where the plan has no such side. */
  readonly before: JsonObject;
  readonly after: JsonObject;
  /** The rest of what the plan says: the address, the reason, what plan text hid. */
  readonly resource: Pick<ResourceChange, 'afterUnknown' | 'forgetsOld' | 'hidden' | 'importing'>;
  /** Only an update or a replacement has lines. */
  readonly lines: readonly Line[];
  readonly config: ResourceConfig | undefined;
  /** The guest as Proxmox VE has it now, if the user supplied guest facts. */
  readonly facts: GuestFacts | undefined;
}

export interface Sides {
  before: JsonObject;
  after: JsonObject;
}

/** What plays a role in an update, beside the attributes that change. */
export interface Context {
  /** The attributes that its outcome depends on. */
  read: readonly string[];
  /** The attributes that it sends again. */
  resent: readonly string[];
  /** Whether state says nothing of a part, although the guest may have it. */
  isUnread?: (part: Part) => boolean;
}

export interface UpdateInput {
  edit: Edit;
  /** What PVE has. */
  current: GuestConfig;
  /** What the new values describe, for `parts`. */
  asked: GuestConfig;
  /** The parts that play a role, and whose new values are known. The others are taken to change nothing. */
  parts: ReadonlySet<Part>;
  /** Set if `current` is PVE's own account. */
  facts?: GuestFacts;
}

/** What an apply sends. */
export interface Update {
  calls: Call[];
  /** The attributes whose effect depends on something that is not known. */
  undecided?: string[];
}

/** A provider, as functions between its attributes and a guest's configuration in PVE. */
export interface Provider {
  /** The resource type for each kind of guest. */
  types: Record<GuestConfig['kind'], string>;
  vmidOf(values: JsonObject): number | undefined;
  /**
   * The releases that could have planned these resources, going by attribute names, oldest first.
   * Each is linted, so one may stand for a run of releases that behave alike. Called once for a plan.
   */
  fingerprint(resources: readonly ResourceChange[]): Release[];
  /** Whether their attribute names allow that `release` planned these resources. */
  mayHavePlanned(release: Release, resources: readonly ResourceChange[]): boolean;
  fields(type: string, release: Release): Fields;
  /** What a refresh stores for a guest. What is left out is unset. */
  stored(input: StoredInput): JsonObject;
  /**
   * Fills in what plan text left out, from the HCL, alike on both sides. `whole` has the new values of the attributes
   * that are then known in full.
   */
  reveal(change: PlannedChange, shown: Sides): Sides & { whole: JsonObject };
  context(edit: Edit): Context;
  update(input: UpdateInput): Update;
}
