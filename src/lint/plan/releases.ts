import {
  NEWEST_BPG_VERSION,
  releaseOf,
  TELMATE_VERSIONS,
  type ProviderName,
  type Release,
} from '../../proxmox/releases.ts';
import { providerOfType } from '../../proxmox/resource-types.ts';
import { PROVIDERS } from '../../rules/index.ts';
import { constraintsIn } from '../../terraform/plan-configuration.ts';
import type { Plan } from '../../terraform/plan.ts';
import { pinnedRelease, withinConstraints, type ReleaseEvidence } from '../releases.ts';

const FALLBACK_VERSIONS = { telmate: TELMATE_VERSIONS, bpg: [NEWEST_BPG_VERSION] };

/** The releases that may have made a plan: one if anything names it, or else all that fit its attribute names. */
export function candidateReleases(provider: ProviderName, plan: Plan, evidence: ReleaseEvidence): Release[] {
  const constraints = [...constraintsIn(plan), ...(evidence.constraints ?? [])];
  const locked = [...(plan.providers ?? []), ...(evidence.locked ?? [])];
  const pinned = pinnedRelease(provider, { named: evidence.named, locked, constraints });
  if (pinned) return [pinned];
  const possible = plan.possibleProviders?.flatMap(({ source, version }) => releaseOf(source, version) ?? []);
  if (possible) return possible;

  const resources = plan.changes.filter((change) => providerOfType(change.type, change.provider) === provider);
  const fitting = PROVIDERS[provider]?.fingerprint(resources) ?? [];
  const candidates =
    fitting.length > 0 ? fitting : FALLBACK_VERSIONS[provider].map((version) => ({ provider, version }));
  return withinConstraints(candidates, constraints);
}
