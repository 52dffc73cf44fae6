import { harmOf, targetVersions, type ProviderName, type Release } from '../providers/releases.ts';
import { isFrom, isUpTo, type Span } from '../providers/span.ts';
import { TELMATE_VERSIONS } from '../providers/telmate/releases.ts';
import { either, orLater, say, type Phrase } from '../rules/phrase.ts';

const NAMES: Record<ProviderName, string> = { telmate: 'Telmate', bpg: 'bpg' };

/** The first release after a run of them. */
export function releaseAfter(provider: ProviderName, { upTo, before }: Span): Release | undefined {
  const isLater = (version: string): boolean => upTo !== undefined && !isUpTo({ version }, upTo);
  const version = before ?? (provider === 'telmate' ? TELMATE_VERSIONS.find(isLater) : undefined);
  return version ? { provider, version } : undefined;
}

export function describeSpan(provider: ProviderName, { from, upTo, before }: Span): string {
  const name = NAMES[provider];
  if (before) return from ? `${name} from ${from} and before ${before}` : `${name} before ${before}`;
  if (!upTo) return `${name} ${from} and later`;
  if (!from) return `${name} ${upTo} and earlier`;
  return from === upTo ? `${name} ${from} only` : `${name} ${from} to ${upTo}`;
}

export function adviseUpgrade(fixed: Release): Phrase {
  const { provider, version } = fixed;
  const [usual, ...others] = targetVersions(provider);
  const later = others.find((other) => isFrom({ version: other }, version));
  const target = usual && isFrom({ version: usual }, version) ? provider : `${provider}@${later ?? version}`;
  const harm = harmOf(fixed);
  const warning = harm ? ` Do not stop at that release: ${harm.replace(/^It/, 'it')}` : '';
  return either(
    `Fixed in ${NAMES[provider]} ${version}.${warning} Run "tfpx upgrade . --to ${target}", which converts the HCL and the state together.`,
    say`Fixed in bpg ${version}.${warning} Use pulumi-proxmoxve ${orLater(version)}.`,
  );
}
