import { PULUMI_SOURCE, wrappedVersion } from './pulumi/releases.ts';

export type ProviderName = 'telmate' | 'bpg';

export interface Release {
  provider: ProviderName;
  version: string;
}

const numbered = (prefix: string, first: number, last: number, digits = 1): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => prefix + String(first + index).padStart(digits, '0'));

/** Oldest first. Semver compares `rc10` with `rc2` as text, so the order is spelled out. */
export const TELMATE_VERSIONS: readonly string[] = [
  ...numbered('2.7.', 0, 4),
  '2.8.0',
  ...numbered('2.9.', 0, 14),
  ...numbered('3.0.1-rc', 1, 10),
  ...numbered('3.0.2-rc', 1, 9, 2),
];

/** The newest bpg release whose source was read. Later ones are taken to behave like it. */
export const NEWEST_BPG_VERSION = '0.111.1';

/** Releases of the TheGameProfi fork, and the Telmate release that each behaves as. */
const FORK_VERSIONS: Record<string, string> = { '2.9.15': '2.9.14', '2.9.16': '2.9.14', '2.10.0': '3.0.1-rc1' };

const PROVIDER_OF_NAMESPACE = new Map<string, ProviderName>([
  ['telmate', 'telmate'],
  ['thegameprofi', 'telmate'],
  ['bpg', 'bpg'],
]);

/** The namespace in `registry.terraform.io/Telmate/proxmox`, `telmate/proxmox` or a bare `telmate`. */
function namespaceOf(source: string): string | undefined {
  const parts = source.toLowerCase().split('/');
  if (parts.length === 1) return parts[0];
  return parts.at(-1) === 'proxmox' ? parts.at(-2) : undefined;
}

export function providerOfSource(source: string): ProviderName | undefined {
  return PROVIDER_OF_NAMESPACE.get(namespaceOf(source) ?? '');
}

/** The release that a provider behaves as, or nothing if tfpx does not know it. */
export function releaseOf(source: string, versionText: string): Release | undefined {
  const provider = providerOfSource(source);
  const written = versionText.toLowerCase().replace(/^v/, '');
  const wrapped = source.toLowerCase() === PULUMI_SOURCE ? wrappedVersion(written) : undefined;
  if (wrapped) return { provider: 'bpg', version: wrapped };
  if (provider === 'bpg') return /^\d+\.\d+\.\d+(-rc\d+)?$/.test(written) ? { provider, version: written } : undefined;
  const version = namespaceOf(source) === 'thegameprofi' ? FORK_VERSIONS[written] : written;
  return provider && version && TELMATE_VERSIONS.includes(version) ? { provider, version } : undefined;
}

export function formatRelease({ provider, version }: Release): string {
  return `${provider}@${version}`;
}

const ranks = new Map(TELMATE_VERSIONS.map((version, rank) => [version, rank]));

function rankOf(provider: ProviderName, version: string): number {
  const known = ranks.get(version);
  if (known !== undefined) return known;
  if (provider === 'telmate') throw new RangeError(`${version} is not a Telmate release.`);
  const rank = version.split('.', 3).reduce((sum, part) => sum * 10_000 + parseInt(part, 10), 0);
  ranks.set(version, rank);
  return rank;
}

/** Whether `release` is `version` or later. */
export function isFrom(release: Release, version: string): boolean {
  return rankOf(release.provider, release.version) >= rankOf(release.provider, version);
}

/** Whether `release` is `version` or earlier. */
export function isUpTo(release: Release, version: string): boolean {
  return rankOf(release.provider, release.version) <= rankOf(release.provider, version);
}

export function isBetween(release: Release, first: string, last: string): boolean {
  return isFrom(release, first) && isUpTo(release, last);
}
