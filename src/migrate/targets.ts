import { NEWEST_PULUMI_VERSION } from '../providers/pulumi/releases.ts';
import {
  formatRelease,
  harmOf,
  releaseOf,
  targetVersions,
  type ProviderName,
  type Release,
} from '../providers/releases.ts';
import type { ProviderSchema } from '../providers/schema.ts';
import { InputError } from '../util/errors.ts';
import type { Message } from './engine/report.ts';
import type { Route } from './engine/route.ts';

const PROVIDER_NAMES = ['telmate', 'bpg'] as const;

const targetNames = (provider: ProviderName): string[] =>
  targetVersions(provider).map((version) => `${provider}@${version}`);

export const targetName = (target: Release | string): string =>
  typeof target === 'string' ? target : formatRelease(target);

/** Reads `telmate`, `bpg@0.111.1` or `Telmate/proxmox@3.0.1-rc6`. A newer release is migrated to as the newest known one is. */
export function parseTarget(text: string): Release {
  const [source = '', version, ...rest] = text.trim().split('@');
  const provider = PROVIDER_NAMES.find((name) => new RegExp(`(^|/)${name}(/proxmox)?$`, 'i').test(source));
  const release = provider && rest.length === 0 && releaseOf(provider, version ?? targetVersions(provider)[0] ?? '');
  if (!release)
    throw new InputError(
      `--to ${text} is not a target. Choose ${PROVIDER_NAMES.flatMap(targetNames).join(', ')}, or give migrate-state a Pulumi stack and proxmoxve@${NEWEST_PULUMI_VERSION}.`,
    );
  return release;
}

/** Why a real release is no target, if it is not. */
export function refusalOf(target: Release): Message | undefined {
  const { provider, version } = target;
  if (targetVersions(provider).includes(version)) return undefined;
  return {
    message: `tfpx does not migrate to ${formatRelease(target)}. ${harmOf(target) ?? 'No migration to it has been verified.'}`,
    help: `Choose ${targetNames(provider).join(' or ')}.`,
  };
}

export async function loadRoutes(target: Release, schema: ProviderSchema, shortNames = false): Promise<Route[]> {
  if (target.provider === 'telmate') {
    if (shortNames) throw new InputError('--short-names is for --to bpg.');
    return [(await import('./telmate/route.ts')).telmateRoute(target)];
  }
  const [{ telmateToBpgRoute }, { bpgRoute }] = await Promise.all([
    import('./telmate-to-bpg/route.ts'),
    import('./bpg/route.ts'),
  ]);
  return [telmateToBpgRoute, bpgRoute(schema, shortNames)];
}
