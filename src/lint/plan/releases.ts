import { LOCK_FILE, type ProviderVersion } from '../../hcl/lock-file.ts';
import { NEWEST_BPG_VERSION } from '../../providers/bpg/releases.ts';
import { PROVIDERS } from '../../providers/index.ts';
import { PULUMI_SOURCE, RENAMING_VERSION } from '../../providers/pulumi/releases.ts';
import { formatRelease, newerNotice, ownVersion, type ProviderName, type Release } from '../../providers/releases.ts';
import { isModelledGuest, providerOfType } from '../../providers/resource-types.ts';
import { isFrom, isUpTo } from '../../providers/span.ts';
import { TELMATE_VERSIONS } from '../../providers/telmate/releases.ts';
import { eachChange } from '../../terraform/lazy-changes.ts';
import { constraintsIn } from '../../terraform/plan-configuration.ts';
import type { Plan, ResourceChange } from '../../terraform/plan.ts';
import { satisfies } from '../../terraform/version-constraint.ts';
import { pinnedRelease, releasesIn, requiredReleases, withinConstraints, type ReleaseEvidence } from '../releases.ts';

/** The releases to judge a provider's resources under, and what the user must know of that choice. */
export interface Candidates {
  releases: Release[];
  caveats: string[];
}

/** A release that something beside the plan names, and how that spells it. */
interface NamedRelease {
  release: Release;
  by: string;
  version: string;
}

const ENOUGH_GUESTS = 20;
const FALLBACK_VERSIONS = { telmate: TELMATE_VERSIONS, bpg: [NEWEST_BPG_VERSION] };

function isAdmitted(release: Release, constraints: readonly ProviderVersion[] = []): boolean {
  const version = ownVersion(release);
  // The fork numbers its releases apart.
  const own = constraints.filter(({ source }) => releasesIn(release.provider, [{ source, version }]).length > 0);
  return own.length === 0 || satisfies(version, own.map((constraint) => constraint.version).join());
}

/** A Pulumi release before the renaming cannot have made a preview with the new tokens. */
function hasTokensOf(release: Release, { possibleProviders: [first] = [] }: Plan): boolean {
  const [oldest] = first?.version === RENAMING_VERSION ? releasesIn(release.provider, [first]) : [];
  return !oldest || isFrom(release, oldest.version);
}

/** Plan JSON names every attribute in each guest, so a few tell as much as all, and a large plan is not read twice. */
function someGuestsOf(provider: ProviderName, plan: Plan): ResourceChange[] {
  const guests: ResourceChange[] = [];
  for (const change of eachChange(plan)) {
    if (!isModelledGuest(change.type) || providerOfType(change.type) !== provider) continue;
    if (guests.push(change) >= ENOUGH_GUESTS && plan.form !== 'text') break;
  }
  return guests;
}

function mayHaveMade(release: Release, plan: Plan): boolean {
  // The attributes in a preview may be those of the release that wrote the stack.
  if (plan.form === 'pulumi') return hasTokensOf(release, plan);
  const fitsNames = PROVIDERS[release.provider]?.mayHavePlanned(release, someGuestsOf(release.provider, plan));
  return fitsNames === true && isAdmitted(release, constraintsIn(plan));
}

function byAttributes(provider: ProviderName, plan: Plan, constraints: readonly ProviderVersion[]): Release[] {
  if (plan.possibleProviders) return releasesIn(provider, plan.possibleProviders);
  const resources = plan.changes.filter((change) => providerOfType(change.type, change.provider) === provider);
  const fitting = PROVIDERS[provider]?.fingerprint(resources) ?? [];
  const fallback = FALLBACK_VERSIONS[provider].map((version) => ({ provider, version }));
  return withinConstraints(fitting.length > 0 ? fitting : fallback, constraints);
}

function rangeCaveat(releases: readonly Release[], { form }: Plan): string | undefined {
  const [first, last] = [releases[0], releases.at(-1)];
  if (!first || !last || first === last) return undefined;
  const remedy =
    form === 'pulumi'
      ? `${PULUMI_SOURCE}@VERSION`
      : `${first.provider}/proxmox@VERSION, or point --config-dir at the lock file's folder`;
  return (
    `The provider's release is not known, so this is the worst case from ${formatRelease(first)} to ${ownVersion(last)}. ` +
    `Name it with --provider ${remedy}.`
  );
}

/**
 * The releases that may have made a plan. What the plan says of itself holds. A flag, a lock file or the HCL may be
 * stale or wrong, and counts only where the plan fits it. Failing those, all releases that fit are candidates.
 */
export function candidateReleases(provider: ProviderName, plan: Plan, evidence: ReleaseEvidence): Candidates {
  const planned = constraintsIn(plan);
  const own = pinnedRelease(provider, { locked: plan.providers, constraints: planned });
  const claimsBy = (by: string, versions: readonly ProviderVersion[] = []): NamedRelease[] =>
    versions.flatMap((named) =>
      releasesIn(provider, [named]).map((release) => ({ release, by, version: named.version })),
    );
  const claims = [
    ...claimsBy('--provider', evidence.named),
    ...claimsBy(LOCK_FILE, evidence.locked),
    ...requiredReleases(provider, evidence.constraints).map((release) => ({
      release,
      by: 'The HCL',
      version: ownVersion(release),
    })),
  ];
  const at = claims.findIndex(({ release }) => (own ? own.version === release.version : mayHaveMade(release, plan)));
  const claimed = claims[at]?.release;
  const pinned = own?.newer ? (claimed ?? own) : (own ?? claimed);
  let releases = pinned ? [pinned] : byAttributes(provider, plan, [...planned, ...(evidence.constraints ?? [])]);

  // Terraform makes no plan while the lock file and the HCL disagree, so either may be the one that changed since.
  if (claimed && !own && claims[at]?.by === LOCK_FILE && !isAdmitted(claimed, evidence.constraints)) {
    const others = candidateReleases(provider, plan, { constraints: evidence.constraints }).releases;
    releases = [claimed, ...others.filter(({ version }) => version !== claimed.version)];
    releases.sort((one, other) => (isUpTo(one, other.version) ? -1 : 1));
  }
  const schemaErrors = (at < 0 ? claims : claims.slice(0, at)).map(
    ({ by, version }) => `${by} names release ${version}, which did not make this plan, and is ignored.`,
  );
  const caveats = [...schemaErrors, ...releases.map(newerNotice), rangeCaveat(releases, plan)];
  return { releases, caveats: [...new Set(caveats)].filter((text) => text !== undefined) };
}
