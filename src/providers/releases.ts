import { HARMFUL_BPG, NEWEST_BPG_VERSION, RECORDED_BPG } from './bpg/releases.ts';
import { NEWEST_PULUMI_VERSION, PULUMI_SOURCE, wrappedVersion } from './pulumi/releases.ts';
import { isIn } from './span.ts';
import { FORK_VERSIONS, HARMFUL_TELMATE, RECORDED_TELMATE, TELMATE_VERSIONS } from './telmate/releases.ts';

export type ProviderName = 'telmate' | 'bpg';

export interface Release {
  provider: ProviderName;
  /** The release whose behaviour it has. */
  version: string;
  /** What it really is, if that is newer than tfpx knows. `version` is then the newest that it does know. */
  newer?: { name: keyof typeof NEWEST; version: string };
}

const NEWEST = {
  telmate: TELMATE_VERSIONS.at(-1) as string,
  bpg: NEWEST_BPG_VERSION,
  proxmoxve: NEWEST_PULUMI_VERSION,
};

const RECORDED = { telmate: RECORDED_TELMATE, bpg: RECORDED_BPG };
const HARMFUL = { telmate: HARMFUL_TELMATE, bpg: HARMFUL_BPG };

/** The releases whose schema was recorded, oldest first. */
export const recordedVersions = (provider: ProviderName): string[] => RECORDED[provider].map(({ version }) => version);

/** The releases that migrations are verified against. The first is what the provider's bare name means. */
export const targetVersions = (provider: ProviderName): string[] =>
  ['default', true]
    .flatMap((kind) => RECORDED[provider].filter(({ target }) => target === kind))
    .map(({ version }) => version);

/** What a release does to guests that are migrated to it, if it is known to harm them. */
export const harmOf = (release: Release): string | undefined =>
  HARMFUL[release.provider].find((span) => isIn(release, span))?.harm;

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

const VERSION = /^(\d+\.\d+\.\d+)(-[\da-z.-]+)?$/;

/** As semver has it, except that `rc10` follows `rc9`. What is no version is later than none. */
export function isLaterVersion(version: string, than: string): boolean {
  const [one, other] = [VERSION.exec(version), VERSION.exec(than)];
  if (!one || !other) return false;
  const keyOf = ([, numbers, prerelease = '~']: RegExpExecArray): string =>
    `${numbers}${prerelease}`.replace(/\d+/g, (digits) => digits.padStart(12, '0'));
  return keyOf(one) > keyOf(other);
}

function knownRelease(source: string, written: string): Release | undefined {
  const provider = providerOfSource(source);
  const wrapped = source.toLowerCase() === PULUMI_SOURCE ? wrappedVersion(written) : undefined;
  if (wrapped) return { provider: 'bpg', version: wrapped };
  if (provider === 'bpg') return /^\d+\.\d+\.\d+(-rc\d+)?$/.test(written) ? { provider, version: written } : undefined;
  const version = namespaceOf(source) === 'thegameprofi' ? FORK_VERSIONS[written] : written;
  return provider && version && TELMATE_VERSIONS.includes(version) ? { provider, version } : undefined;
}

/** The release that a provider behaves as. Nothing, if there is no such release. */
export function releaseOf(source: string, versionText: string): Release | undefined {
  const version = versionText.toLowerCase().replace(/^v/, '');
  const name = source.toLowerCase() === PULUMI_SOURCE ? 'proxmoxve' : providerOfSource(source);
  if (!name || !isLaterVersion(version, NEWEST[name])) return knownRelease(source, version);
  const provider = name === 'proxmoxve' ? 'bpg' : name;
  return { provider, version: NEWEST[provider], newer: { name, version } };
}

export const newestRelease = (provider: ProviderName): Release => ({ provider, version: NEWEST[provider] });

/** The number to pin, and to hold against a constraint. */
export const ownVersion = ({ version, newer }: Release): string => newer?.version ?? version;

export function formatRelease(release: Release): string {
  return `${release.newer?.name ?? release.provider}@${ownVersion(release)}`;
}

/** What every command says of a release that is newer than the table. */
export function newerNotice(release: Release | undefined): string | undefined {
  if (!release?.newer) return undefined;
  return `${formatRelease(release)} is newer than tfpx knows, and is taken to behave as ${NEWEST[release.newer.name]}.`;
}
