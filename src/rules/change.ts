import { Prediction } from '../providers/prediction.ts';
import type { Release } from '../providers/releases.ts';
import { isModelledGuest } from '../providers/resource-types.ts';
import type { ClusterFacts, GuestFacts } from '../pve/facts.ts';
import type { Guest } from '../pve/guest.ts';
import type { Line } from '../terraform/changed-line.ts';
import type { Action, Plan, ResourceChange } from '../terraform/plan.ts';
import type { ResourceConfig } from '../terraform/resource-config.ts';
import type { PlannedResource } from './own-contract.ts';
import type { Claim } from './rule.ts';
import type { Verdict } from './verdict.ts';

export type Side = 'before' | 'after';

/** One resource's change as a rule sees it: under one release, with whatever else is known of it. */
export interface Change extends Omit<PlannedResource, 'guest' | 'isPartial'> {
  readonly action: Action;
  /** The rest of what the plan says: the address, the reason, what plan text hid. */
  readonly resource: ResourceChange;
  /** Its address without its own key. The instances of a block share an assessment only if no rule reads more of it. */
  readonly blockAddress: string;
  readonly plan: Plan;
  /** Set for the resources of a Proxmox provider. */
  readonly release: Release | undefined;
  /** Set for a VM or container. */
  readonly guestKind: Guest['kind'] | undefined;
  readonly config: ResourceConfig | undefined;
  /** The guest as Proxmox VE has it now, if the user supplied guest facts. */
  readonly facts: GuestFacts | undefined;
  /** All the guest facts, for a rule that needs another guest, such as a clone's template. */
  readonly cluster: ClusterFacts | undefined;

  vmid(side: Side): number | undefined;
  /** The worst claim on a line in the earlier stages. */
  verdictOf(line: Line): Verdict | undefined;
  claimOn(line: Line): Claim | undefined;
  /** Whether an earlier stage has found a hazard. */
  readonly hasHazard: boolean;
}

export interface ProviderChange extends Change {
  readonly release: Release;
  /** What the change does as an update, worked out on first use. Only for a guest that is modelled. */
  readonly prediction: Prediction;
}

export const isPredicted = (change: Change): change is ProviderChange =>
  !!change.release && isModelledGuest(change.type);
