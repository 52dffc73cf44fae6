import type { Configuration } from '../../../hcl/configuration.ts';
import { blocksIn } from '../../../hcl/module.ts';
import { constantOf } from '../../../hcl/settings.ts';
import { firstUnknownPath } from '../../../providers/known-paths.ts';
import { formatRelease, isLaterVersion, ownVersion, type Release } from '../../../providers/releases.ts';
import { isModelledGuest } from '../../../providers/resource-types.ts';
import { isFrom } from '../../../providers/span.ts';
import { has } from '../../../providers/telmate/releases.ts';
import { formatPath } from '../../../util/attribute-path.ts';
import type { Routed } from '../instances.ts';
import { newerReleaseNote, remarkOf, type Remark } from '../report.ts';
import { releasesNamedIn } from '../config/requirements.ts';
import type { Request, SurveyedRoot } from '../survey.ts';

const DOWNGRADE = 'core/downgrade';

function downgrade({ target }: Request, { configuration, routed, sources }: SurveyedRoot): Remark[] {
  const later = [
    ...(configuration ? releasesNamedIn(configuration, target.provider) : []),
    ...sources.values(),
    ...routed.flatMap(({ oldest }) => oldest ?? []),
  ]
    .filter(
      (release) => release.provider === target.provider && isLaterVersion(ownVersion(release), ownVersion(target)),
    )
    .sort((one, other) => (isLaterVersion(ownVersion(one), ownVersion(other)) ? -1 : 1))[0];
  if (!later) return [];
  const message = `This is already for ${formatRelease(later)} or later. An older release drops the attributes that it does not know, and misreads others.`;
  const help = later.newer
    ? `That release is newer than tfpx knows. If something is left to migrate, name it: --to ${formatRelease(later)}.`
    : 'Choose a later target. To undo a migration, run tfpx restore.';
  return [remarkOf(DOWNGRADE, { message, help })];
}

/** What shows that a release newer than tfpx knows wrote an object. Every known one has schema_version 0. */
function signOfNewer({ instance: { stored, source }, resource }: Routed, target: Release): string | undefined {
  if (stored.schemaVersion > 0) return `schema_version ${stored.schemaVersion}`;
  // On the way from an older release or another provider, each value in state is accounted for by itself.
  const isCurrent =
    isModelledGuest(resource.type) && source.provider === target.provider && isFrom(source, target.version);
  const path = isCurrent ? firstUnknownPath(resource.type, stored.attributes) : undefined;
  return path && formatPath(path);
}

function newerState({ target }: Request, { routed }: SurveyedRoot): Remark[] {
  for (const each of routed) {
    const sign = signOfNewer(each, target);
    if (!sign) continue;
    const message = `Its state has ${sign}, so a release newer than tfpx knows wrote it. Rewriting it would lose what that release added.`;
    return [
      remarkOf(
        DOWNGRADE,
        { message, help: 'Stay on the release that wrote it, or use a tfpx that knows it.' },
        each.instance,
      ),
    ];
  }
  return [];
}

function skipsPermissionCheck(configuration: Configuration | undefined): boolean {
  const blocks = configuration ? blocksIn(configuration.root, 'provider') : [];
  return blocks.some(({ block }) => constantOf(block, 'pm_minimum_permission_check') === false);
}

export function tooOldForCluster({ target }: Request, { configuration, workspaces }: SurveyedRoot): Remark[] {
  const pveMajor = Math.max(...workspaces.map(({ cluster }) => cluster.api?.pveMajor ?? 0));
  if (pveMajor < 9 || target.provider !== 'telmate' || !has(target, 'demandsVmMonitor')) return [];
  if (skipsPermissionCheck(configuration)) return [];
  return [
    remarkOf('core/target', {
      message: `${formatRelease(target)} cannot plan on Proxmox VE ${pveMajor}: it demands the privilege VM.Monitor, which no longer exists.`,
      help: 'Use --to telmate, or set pm_minimum_permission_check = false in the provider block.',
    }),
  ];
}

/** Why a root is past the target, so that no step would make sense of it. */
export function pastTarget(request: Request, root: SurveyedRoot): Remark[] {
  return [...downgrade(request, root), ...newerState(request, root)];
}

export function releaseNotes({ target }: Request, { sources }: SurveyedRoot): Remark[] {
  return [...sources.values(), target].flatMap(newerReleaseNote);
}
