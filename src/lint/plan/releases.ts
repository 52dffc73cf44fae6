import { NEWEST_BPG_VERSION, releaseOf, type ProviderName, type Release } from '../../proxmox/releases.ts';
import { providerOfType } from '../../proxmox/resource-types.ts';
import { PROVIDERS } from '../../rules/index.ts';
import type { Plan, ProviderVersion } from '../../terraform/plan.ts';
import { isJsonObject } from '../../util/json.ts';
import type { PlanContext } from './context.ts';

function constraintsIn({ configuration }: Plan): ProviderVersion[] {
  const providers = isJsonObject(configuration?.provider_config) ? Object.values(configuration.provider_config) : [];
  return providers.filter(isJsonObject).flatMap(({ full_name: source, version_constraint: version }) => {
    return typeof source === 'string' && typeof version === 'string' ? [{ source, version }] : [];
  });
}

/** The releases that may have made a plan: one if anything names it, or else all that fit. */
export function candidateReleases(provider: ProviderName, plan: Plan, context: PlanContext): Release[] {
  const constraints = [...constraintsIn(plan), ...(context.constraints ?? [])];
  const exact = constraints.map(({ source, version }) => ({ source, version: version.replace(/^[=\s]+/, '') }));
  const named = [...(context.named ?? []), ...(plan.providers ?? []), ...(context.locked ?? []), ...exact]
    .map(({ source, version }) => releaseOf(source, version))
    .find((release) => release?.provider === provider);
  if (named) return [named];

  const resources = plan.changes.filter((change) => providerOfType(change.type, change.provider) === provider);
  const fitting = PROVIDERS[provider]?.fingerprint(resources) ?? [];
  return fitting.length > 0 ? fitting : [{ provider, version: provider === 'bpg' ? NEWEST_BPG_VERSION : '3.0.2-rc07' }];
}
