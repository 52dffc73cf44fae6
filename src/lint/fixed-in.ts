import { firstWrapping, PULUMI_SOURCE, PULUMI_VERSIONS } from '../providers/pulumi/releases.ts';
import { formatRelease, harmOf, releaseOf, targetVersions, type Release } from '../providers/releases.ts';
import { HARMFUL_BPG } from '../providers/bpg/releases.ts';
import { isFrom } from '../providers/span.ts';
import type { Dialect } from '../rules/phrase.ts';
import { groupBy } from '../util/group.ts';
import type { Finding, Report, Upgrade } from './report.ts';

const PULUMI_NAME = 'proxmoxve';

/** A finding's `fixedIn`, in the versions of the package that the user installs. Nothing, if `release` has the fix. */
export function fixedInField(
  version: string | undefined,
  release: Release | undefined,
  { tool }: Dialect,
): Pick<Finding, 'fixedIn'> {
  if (!version || !release || isFrom(release, version)) return {};
  if (tool === 'terraform') return { fixedIn: formatRelease({ provider: release.provider, version }) };
  const wrapping = firstWrapping(version);
  return wrapping ? { fixedIn: `${PULUMI_NAME}@${wrapping}` } : {};
}

const isSafe = (release: Release | undefined): boolean => !!release && !harmOf(release);

function safeVersions(name: string, fixes: readonly string[]): string[] {
  if (name === PULUMI_NAME) return PULUMI_VERSIONS.filter((version) => isSafe(releaseOf(PULUMI_SOURCE, version)));
  // A new release of Telmate needs its state migrated, so only one that `upgrade` leads to is advised.
  const versions =
    name === 'telmate' ? targetVersions(name) : [...fixes, ...HARMFUL_BPG.flatMap(({ before }) => before ?? [])];
  return versions
    .filter((version) => isSafe(releaseOf(name, version)))
    .sort((one, other) => (isFrom({ version: one }, other) ? 1 : -1));
}

function upgradeFor(name: string, fixes: readonly string[]): Upgrade[] {
  let best: Upgrade | undefined;
  for (const version of safeVersions(name, [...new Set(fixes)])) {
    const count = fixes.filter((fix) => isFrom({ version }, fix)).length;
    if (count > (best?.fixes ?? 0)) best = { release: `${name}@${version}`, fixes: count };
  }
  return best ? [best] : [];
}

/** Adds, for each provider, the lowest safe release that ends the most findings. Allowed ones do not count. */
export function withUpgrades<Data extends Report>(report: Data): Data {
  const fixes = report.findings.flatMap(({ fixedIn, allowed }) =>
    fixedIn && !allowed ? [fixedIn.split('@') as [name: string, version: string]] : [],
  );
  const upgrades = [...groupBy(fixes, ([name]) => name)].flatMap(([name, own]) =>
    upgradeFor(
      name,
      own.map(([, version]) => version),
    ),
  );
  return upgrades.length > 0 ? { ...report, upgrades } : report;
}
