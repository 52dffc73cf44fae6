import { oncePerValue } from '../util/memo.ts';

/** A run of releases: from the first, up to the last or to the one `before` which it ends. */
export interface Span {
  from?: string;
  upTo?: string;
  before?: string;
}

export type Link = `https://github.com/${string}#L${number}`;

/** Links to lines in a folder of a repository: `('1.2.3', 'file.go#L12')`. A commit may stand for the release. */
export const linksInto =
  (repository: string, folder = '') =>
  (release: string, place: `${string}#L${number}`): Link =>
    `https://github.com/${repository}/blob/${release.includes('.') ? 'v' : ''}${release}/${folder}${place}`;

/** Something that a run of releases does, with the line of the provider's source that shows it. */
export interface Behaviour extends Span {
  source: Link;
}

/** A release whose schema is in `schemas/`. */
export interface Recorded {
  version: string;
  /** Migrations to it are verified. The default is what the provider's bare name means. */
  target?: true | 'default';
}

/** A run of releases that harms guests, so that no migration leads to it. */
export interface Harmful extends Behaviour {
  harm: string;
}

interface Versioned {
  version: string;
}

/** Semver compares `rc10` with `rc2` as text, and the providers mean numbers. */
const rankOf = oncePerValue((version: string): number => {
  const [major = 0, minor = 0, patch = 0, candidate = 999] = (version.match(/\d+/g) ?? []).map(Number);
  return ((major * 1000 + minor) * 1000 + patch) * 1000 + candidate;
});

/** Whether `release` is `version` or later. */
export const isFrom = (release: Versioned, version: string): boolean => rankOf(release.version) >= rankOf(version);

/** Whether `release` is `version` or earlier. */
export const isUpTo = (release: Versioned, version: string): boolean => rankOf(release.version) <= rankOf(version);

export const isBetween = (release: Versioned, from: string, upTo: string): boolean => isIn(release, { from, upTo });

export function isIn(release: Versioned, { from, upTo, before }: Span): boolean {
  return (!from || isFrom(release, from)) && (!upTo || isUpTo(release, upTo)) && !(before && isFrom(release, before));
}
