import type { ClusterFacts } from '../../proxmox/pve/facts.ts';
import type { ResourceConfig } from '../../rules/change.ts';
import type { ProviderVersion } from '../../terraform/plan.ts';

/** What is known beside the plan. Every part is optional. */
export interface PlanContext {
  /** Versions that the user named. They outrank all else. */
  named?: readonly ProviderVersion[];
  /** Versions from the lock file. */
  locked?: readonly ProviderVersion[];
  /** Version constraints from the HCL, in `version`. Plan JSON brings its own. */
  constraints?: readonly ProviderVersion[];
  facts?: ClusterFacts;
  configOf?: (address: string) => ResourceConfig | undefined;
}
