import type { ProviderVersion } from '../hcl/lock-file.ts';
import { NEWEST_PULUMI_VERSION, PULUMI_SOURCE } from '../providers/pulumi/releases.ts';
import { releaseOf, targetVersions, type ProviderName, type Release } from '../providers/releases.ts';
import { isBetween, isUpTo } from '../providers/span.ts';
import { exactVersionIn, satisfies, versionsIn } from '../terraform/version-constraint.ts';
import { InputError } from '../util/errors.ts';

/** Reads a value of `--provider`. */
export function parseProvider(text: string): ProviderVersion {
  const [source = '', version = ''] = text.split('@');
  if (releaseOf(source, version)) return { source, version };
  throw new InputError(
    `--provider takes a release of a Proxmox provider, such as telmate/proxmox@${targetVersions('telmate')[0]}, ` +
      `bpg/proxmox@${targetVersions('bpg')[0]} or ${PULUMI_SOURCE}@${NEWEST_PULUMI_VERSION}.`,
  );
}

/** What says which release is in use, strongest first. */
export interface ReleaseEvidence {
  /** Versions that the user named. */
  named?: readonly ProviderVersion[];
  /** Versions from the lock file. */
  locked?: readonly ProviderVersion[];
  /** Version constraints, in `version`. */
  constraints?: readonly ProviderVersion[];
}

/** The releases of one provider among some versions. */
export function releasesIn(provider: ProviderName, versions: readonly ProviderVersion[] = []): Release[] {
  return versions
    .flatMap(({ source, version }) => releaseOf(source, version) ?? [])
    .filter((release) => release.provider === provider);
}

/** What constraints leave no doubt about: an exact release, or a lower bound that is newer than tfpx knows. */
export function requiredReleases(provider: ProviderName, constraints: readonly ProviderVersion[] = []): Release[] {
  const exact = constraints.map(({ source, version }) => ({ source, version: exactVersionIn(version) ?? '' }));
  const floors = constraints.flatMap(({ source, version }) =>
    version
      .split(',')
      .filter((term) => term.includes('>'))
      .flatMap(versionsIn)
      .map((floor) => ({ source, version: floor })),
  );
  return [...releasesIn(provider, exact), ...releasesIn(provider, floors).filter(({ newer }) => newer)];
}

/** The one release that the evidence names, if it names any. */
export function pinnedRelease(provider: ProviderName, evidence: ReleaseEvidence): Release | undefined {
  const { named = [], locked = [], constraints } = evidence;
  return releasesIn(provider, [...named, ...locked])[0] ?? requiredReleases(provider, constraints)[0];
}

/**
 * The candidates that the constraints admit, or all of them if none is. A candidate may stand for a run of releases
 * that a constraint cuts through, so the constraint's own bounds become candidates too.
 */
export function withinConstraints(candidates: Release[], constraints: readonly ProviderVersion[]): Release[] {
  const [first, last] = [candidates[0], candidates.at(-1)];
  if (!first || !last) return candidates;
  const own = constraints.filter(({ source }) => releaseOf(source, first.version)?.provider === first.provider);
  if (own.length === 0) return candidates;
  const bounds = own
    .flatMap(({ source, version }) => versionsIn(version).flatMap((bound) => releaseOf(source, bound) ?? []))
    .filter((bound) => !bound.newer && isBetween(bound, first.version, last.version));
  const admitted = [...new Map([...candidates, ...bounds].map((release) => [release.version, release])).values()]
    .filter((release) => own.every(({ version }) => satisfies(release.version, version)))
    .sort((one, other) => (isUpTo(one, other.version) ? -1 : 1));
  return admitted.length > 0 ? admitted : candidates;
}
