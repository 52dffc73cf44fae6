import { formatRelease, releaseOf, type Release } from '../providers/releases.ts';
import type { ProviderSchema } from '../providers/schema.ts';
import { isFrom } from '../providers/span.ts';
import { InputError } from '../util/errors.ts';
import type { Message } from './engine/report.ts';
import type { Route } from './engine/route.ts';

/** The releases that migrations are verified against. The first of each is what a bare name means. */
const TARGETS: Record<Release['provider'], [string, ...string[]]> = {
  telmate: ['3.0.2-rc07', '3.0.1-rc6', '3.0.2-rc09'],
  bpg: ['0.111.1'],
};

const TARGET_NAMES = Object.entries(TARGETS).flatMap(([provider, versions]) =>
  versions.map((version) => `${provider}@${version}`),
);

/** Runs of releases that harm guests: the first, the first after them, and the harm. */
const HARMFUL: Record<Release['provider'], [first: string, next: string, harm: string][]> = {
  telmate: [
    [
      '3.0.2-rc08',
      '3.0.2-rc09',
      'It plans to replace a VM that has an EFI disk, and it inverts automatic_reboot, so an update that needs a restart fails.',
    ],
  ],
  bpg: [
    ['0.53.0', '0.53.1', 'It replaces every VM that has cloud-init.'],
    [
      '0.79.0',
      '0.82.1',
      'It imports the image again when a disk with import_from is edited, which puts a fresh disk in its place.',
    ],
    ['0.85.0', '0.88.0', 'It lowers the CPU weight of existing VMs and restarts them.'],
    [
      '0.88.0',
      '0.89.0',
      'It imports the image again when a disk with import_from is edited, which puts a fresh disk in its place.',
    ],
    ['0.89.0', '0.89.1', 'It takes a VM out of its pool if pool_id is not set.'],
    ['0.108.0', '0.109.0', 'It empties the address lists of VMs from older state.'],
  ],
};

/** Reads `telmate`, `bpg@0.111.1` or `Telmate/proxmox@3.0.1-rc6`. A newer release is migrated to as the newest known one is. */
export function parseTarget(text: string): Release {
  const [source = '', version, ...rest] = text.trim().split('@');
  const provider = (['telmate', 'bpg'] as const).find((name) =>
    new RegExp(`(^|/)${name}(/proxmox)?$`, 'i').test(source),
  );
  const release = provider && rest.length === 0 && releaseOf(provider, version ?? TARGETS[provider][0]);
  if (!release)
    throw new InputError(
      `--to ${text} is not a target. Choose ${TARGET_NAMES.join(', ')}, or give migrate-state a Pulumi stack and proxmoxve@8.3.0.`,
    );
  return release;
}

/** Why a real release is no target, if it is not. */
export function refusalOf(target: Release): Message | undefined {
  const { provider, version } = target;
  if (TARGETS[provider].includes(version)) return undefined;
  const harm = HARMFUL[provider].find(([first, next]) => isFrom(target, first) && !isFrom(target, next))?.[2];
  return {
    message: `tfpx does not migrate to ${formatRelease(target)}. ${harm ?? 'No migration to it has been verified.'}`,
    help: `Choose ${TARGET_NAMES.filter((name) => name.startsWith(provider)).join(' or ')}.`,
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
