import { targetVersions, type Release } from '../../providers/releases.ts';

/** The flag for the likeliest Telmate target that `suits`, or else for bpg. */
export function targetWhere(suits: (release: Release) => boolean): string {
  const found = targetVersions('telmate').find((version) => suits({ provider: 'telmate', version }));
  return found ? `--to telmate@${found}` : '--to bpg';
}
