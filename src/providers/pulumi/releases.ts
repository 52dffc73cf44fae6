import { linksInto, type Behaviour, type Span } from '../span.ts';

/** Each release of pulumi-proxmoxve that moved to another bpg release, from its provider/go.mod. Oldest first. */
const TABLE = `
  1.1.4=0.5.0 2.0.0=0.5.3 2.1.0=0.7.0 2.2.0=0.8.0 2.3.0=0.11.0 2.3.1=0.12.1 2.4.0=0.13.0 2.4.1=0.13.1
  2.5.0=0.14.0 2.5.1=0.14.1 3.0.0=0.15.0 3.1.0=0.16.0 4.0.0=0.18.1 4.0.1=0.18.2 4.1.0=0.19.0 4.1.1=0.19.1
  5.0.0=0.20.1 5.1.0=0.21.0 5.5.0=0.21.1 5.7.0=0.22.0 5.8.0=0.23.0 5.9.0=0.24.0 5.10.0=0.27.0
  5.11.0=0.30.1 5.11.1=0.31.0 5.12.0=0.32.0 5.12.2=0.32.1 5.12.3=0.33.0 5.13.0=0.34.0 5.13.1=0.35.0
  5.14.0=0.36.0 5.15.0=0.37.0 5.15.1=0.37.1 5.16.0=0.38.1 5.17.0=0.39.0 5.18.0=0.40.0 5.19.0=0.41.0
  5.20.0=0.42.0 5.21.0=0.43.0 5.22.0=0.45.0 5.23.0=0.46.1 5.24.0=0.46.2 5.24.1=0.46.3 5.24.2=0.46.4
  5.24.4=0.46.6 5.25.0=0.47.0 6.0.0=0.48.3 6.1.0=0.50.0 6.2.0=0.51.0 6.2.1=0.51.1 6.3.0=0.53.0
  6.3.1=0.53.1 6.4.0=0.54.0 6.5.0=0.55.0 6.5.1=0.55.1 6.6.0=0.56.1 6.7.0=0.57.0 6.7.1=0.57.1
  6.8.0=0.58.0 6.8.1=0.58.1 6.9.0=0.59.1 6.10.0=0.60.0 6.10.1=0.60.1 6.11.0=0.61.0 6.11.1=0.61.1
  6.12.0=0.62.0 6.13.0=0.63.0 6.14.0=0.64.0 6.15.0=0.66.0 6.15.1=0.66.2 6.15.2=0.66.3 6.16.0=0.67.1
  6.17.0=0.68.0 6.17.1=0.68.1 6.18.0=0.69.0 6.18.1=0.69.1 7.0.0=0.74.1 7.1.0=0.78.0 7.2.0=0.78.2
  7.3.0=0.80.0 7.4.0=0.81.0 7.5.0=0.82.1 7.6.0=0.84.0 7.6.1=0.84.1 7.7.0=0.85.0 7.8.0=0.86.0
  7.9.0=0.88.0 7.10.0=0.89.1 7.12.0=0.94.0 7.13.0=0.95.0 8.0.0=0.100.0 8.1.0=0.104.0 8.2.0=0.106.0
  8.3.0=0.111.1`;

export const PULUMI_SOURCE = 'muhlba91/proxmoxve';

const at = linksInto('muhlba91/pulumi-proxmoxve', 'provider/');

/** In the releases of pulumi-proxmoxve. All else follows from the bpg release inside. */
export const PULUMI = {
  renamesTokens: { from: '8.0.0', source: at('8.0.0', 'resources.go#L122') },
} as const satisfies Record<string, Behaviour>;

export const RENAMING_VERSION = PULUMI.renamesTokens.from;

/** The releases to assume for a preview that names none, by what it shows. */
export const ASSUMED = {
  newTokens: PULUMI.renamesTokens,
  oldTokens: { from: '6.0.0', before: RENAMING_VERSION },
  disabledDrive: { from: '6.0.0', before: '7.0.0' },
  shortSpeed: { from: '5.11.0', before: '6.1.0' },
} satisfies Record<string, Span>;

const DEFAULT_PROVIDER = /pulumi:providers:proxmoxve::default_(\d+)_(\d+)_(\d+)/;

const WRAPPED = TABLE.trim()
  .split(/\s+/)
  .map((pair) => pair.split('=') as [pulumi: string, bpg: string]);

export const PULUMI_VERSIONS: readonly string[] = WRAPPED.map(([pulumi]) => pulumi);

export const NEWEST_PULUMI_VERSION = PULUMI_VERSIONS.at(-1) as string;

export function compareVersions(one: string, other: string): number {
  const rank = (version: string): number => version.split('.').reduce((sum, part) => sum * 10_000 + Number(part), 0);
  return rank(one) - rank(other);
}

/** The bpg release inside a release of pulumi-proxmoxve. */
export function wrappedVersion(version: string): string | undefined {
  if (!/^\d+\.\d+\.\d+$/.test(version)) return undefined;
  return WRAPPED.findLast(([pulumi]) => compareVersions(pulumi, version) <= 0)?.[1];
}

/** The release of a provider: the one among its inputs, or else the one in a default provider's name. */
export function providerVersion(reference: string, input?: string): string | undefined {
  const [, ...parts] = /^v?(\d+)\.(\d+)\.(\d+)/.exec(input ?? '') ?? DEFAULT_PROVIDER.exec(reference) ?? [];
  return parts.join('.') || undefined;
}

/** The first release of pulumi-proxmoxve that has a bpg release or a later one inside. */
export function firstWrapping(bpgVersion: string): string | undefined {
  return WRAPPED.find(([, bpg]) => compareVersions(bpg, bpgVersion) >= 0)?.[0];
}
