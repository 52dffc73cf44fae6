import type { Guest } from '../pve/guest.ts';
import type { ClusterFacts, GuestFacts } from '../pve/facts.ts';
import type { Release } from '../providers/releases.ts';
import type { Action, Plan, ResourceChange } from '../terraform/plan.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import type { Location } from '../util/location.ts';
import type { Claim } from './rule.ts';
import type { Verdict } from './verdict.ts';

export type Side = 'before' | 'after';

/**
 * One value that differs. Lists are compared by position, and a block that comes or goes gives a line for each value
 * that it sets, or one line for the block if it sets none. For Proxmox, null and an empty collection are the same.
 */
export interface Line {
  path: AttributePath;
  /** Null where there is no value. Only an unknown or inexact line, or an empty block, holds a collection. */
  before: Json;
  after: Json;
  /** The new value is not known until apply. `after` is then null. */
  unknown: boolean;
  /** Terraform marks either side as sensitive. */
  sensitive: boolean;
  forcesReplacement: boolean;
  /** Plan text says that the value differs, but does not show all of it. */
  inexact: boolean;
}

/** What the HCL says of one instance of a resource. */
export interface ResourceConfig {
  /** The arguments that are set and could be evaluated, shaped like a plan's `after`. */
  values: JsonObject;
  /** Mirrors `values`, with `true` where something is set to a value that tfpx cannot work out. */
  unknown: Json;
  /** The entries of `ignore_changes`. `all` is the empty path. */
  ignoreChanges: AttributePath[];
  /** The argument or block at `path`, or else the nearest block around it. */
  locate(path: AttributePath): Location;
}

/** One resource's change as a rule sees it: under one release, with whatever else is known of it. */
export interface Change {
  readonly type: string;
  readonly action: Action;
  /** Empty where the plan has no such side. */
  readonly before: JsonObject;
  readonly after: JsonObject;
  /** The rest of what the plan says: the address, the reason, what plan text hid. */
  readonly resource: ResourceChange;
  readonly plan: Plan;
  /** Set for the resources of a Proxmox provider. */
  readonly release: Release | undefined;
  /** Set for a VM or container. */
  readonly guestKind: Guest['kind'] | undefined;
  /** Only an update or a replacement has lines. */
  readonly lines: readonly Line[];
  readonly config: ResourceConfig | undefined;
  /** The guest as Proxmox VE has it now, if the user supplied guest facts. */
  readonly facts: GuestFacts | undefined;
  /** All the guest facts, for a rule that needs another guest, such as a clone's template. */
  readonly cluster: ClusterFacts | undefined;

  /** The lines at or under a path. */
  linesAt(...path: AttributePath): readonly Line[];
  /** One side in the guest model, read on first use. From plan text it lacks what the text hid. */
  guest(side: Side): Guest | undefined;
  vmid(side: Side): number | undefined;
  /** Whether the new value at `path`, or a collection around it, is not known until apply. */
  isUnknown(path: AttributePath): boolean;
  /** The worst claim on a line by the rules that have run so far. */
  verdictOf(line: Line): Verdict | undefined;
  claimOn(line: Line): Claim | undefined;
  /** A value as a message may print it: quoted, and masked if it is secret or long. */
  show(side: Side, path: AttributePath): string;
}

export interface ProviderChange extends Change {
  readonly release: Release;
}
