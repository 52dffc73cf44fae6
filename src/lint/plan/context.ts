import type { ClusterFacts } from '../../pve/facts.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import type { ResourceConfig } from '../../terraform/resource-config.ts';
import type { ReleaseEvidence } from '../releases.ts';
import type { Judgement } from './judge.ts';
import type { Candidates } from './releases.ts';
import type { Scope } from './subject.ts';

/** What is known beside the plan. Every part is optional. */
export interface PlanContext extends ReleaseEvidence {
  facts?: ClusterFacts;
  configOf?: (address: string) => ResourceConfig | undefined;
  /**
   * Adds the user's own say to the built-in judgement, which it leaves unedited. It must get every resource, also one
   * that nothing happens to, and its answer for one says nothing of another that is alike.
   */
  review?: (
    builtIn: Judgement | undefined,
    resource: ResourceChange,
    candidates: Candidates,
    scope: Scope,
  ) => Judgement | undefined;
}
