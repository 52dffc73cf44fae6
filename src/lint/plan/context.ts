import type { ClusterFacts } from '../../pve/facts.ts';
import type { ResourceConfig } from '../../terraform/resource-config.ts';
import type { ReleaseEvidence } from '../releases.ts';

/** What is known beside the plan. Every part is optional. */
export interface PlanContext extends ReleaseEvidence {
  facts?: ClusterFacts;
  configOf?: (address: string) => ResourceConfig | undefined;
}
