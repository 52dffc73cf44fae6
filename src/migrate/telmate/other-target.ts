import { isLaterVersion, targetVersions, type Release } from '../../providers/releases.ts';

const versionsWhere = (suits: (release: Release) => boolean): string[] =>
  targetVersions('telmate').filter((version) => suits({ provider: 'telmate', version }));

const flagFor = (version: string | undefined): string => (version ? `--to telmate@${version}` : '--to bpg');

/** The flag for the likeliest Telmate target that `suits`, or else for bpg. */
export const targetWhere = (suits: (release: Release) => boolean): string => flagFor(versionsWhere(suits)[0]);

/** The flags for each Telmate target that `suits`, oldest first, and for bpg. */
export function targetsWhere(suits: (release: Release) => boolean): string[] {
  const versions = versionsWhere(suits).sort((one, other) => (isLaterVersion(one, other) ? 1 : -1));
  return [...versions, undefined].map(flagFor);
}
