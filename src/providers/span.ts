import { oncePerValue } from '../util/memo.ts';
import type { Release } from './releases.ts';

/** A run of releases: from the first, up to the last or to the one `before` which it ends. */
export interface Span {
  from?: string;
  upTo?: string;
  before?: string;
}

/** Something that a run of releases does, with the line of the provider's source that shows it. */
export interface Behaviour extends Span {
  source?: string;
}

/** A release whose schema is in `schemas/`. */
export interface Recorded {
  version: string;
  /** Migrations to it are verified. The default is what the provider's bare name means. */
  target?: true | 'default';
}

/** A run of releases that harms guests, so that no migration leads to it. */
export interface Harmful extends Span {
  harm: string;
}

/** Semver compares `rc10` with `rc2` as text, and the providers mean numbers. */
const rankOf = oncePerValue((version: string): number => {
  const [major = 0, minor = 0, patch = 0, candidate = 999] = (version.match(/\d+/g) ?? []).map(Number);
  return ((major * 1000 + minor) * 1000 + patch) * 1000 + candidate;
});

/** Whether `release` is `version` or later. */
export const isFrom = (release: Release, version: string): boolean => rankOf(release.version) >= rankOf(version);

/** Whether `release` is `version` or earlier. */
export const isUpTo = (release: Release, version: string): boolean => rankOf(release.version) <= rankOf(version);

export const isBetween = (release: Release, from: string, upTo: string): boolean => isIn(release, { from, upTo });

export function isIn(release: Release, { from, upTo, before }: Span): boolean {
  return (!from || isFrom(release, from)) && (!upTo || isUpTo(release, upTo)) && !(before && isFrom(release, before));
}
