import type { Release } from '../../providers/releases.ts';
import { say, version, type Phrase } from '../../rules/phrase.ts';
import { groupBy } from '../../util/group.ts';

/** One run of candidates. A candidate of bpg's stands for all releases up to the next. */
function describeRun(all: readonly Release[], start: number, end: number): Phrase {
  const [first, last, next] = [all[start], all[end], all[end + 1]] as [Release, Release, Release?];
  if (!next) return say`${version(first.version)} and later`;
  if (start === 0) return say`releases before ${version(next.version)}`;
  if (first.provider === 'bpg') return say`releases from ${version(first.version)} and before ${version(next.version)}`;
  return first === last ? first.version : `${first.version} to ${last.version}`;
}

function qualified(text: Phrase, all: readonly Release[], holdsAt: ReadonlySet<number>): Phrase {
  const starts = [...holdsAt].filter((at) => !holdsAt.has(at - 1));
  const ends = [...holdsAt].filter((at) => !holdsAt.has(at + 1));
  const runs = starts.map((start, at) => describeRun(all, start, ends[at] as number));
  return say`On ${runs.reduce((said, run) => say`${said}, and ${run}`)} only: ${text}`;
}

/**
 * Joins what was said under each release that may have made a plan. What holds for only some of them goes through `mark`,
 * so that a guess does not read as a fact.
 */
export function acrossReleases<Item>(
  byRelease: readonly Item[][],
  all: readonly Release[],
  keyOf: (item: Item) => string,
  mark: (item: Item, qualify: (text: Phrase) => Phrase) => Item,
): Item[] {
  if (byRelease.length === 1) return byRelease.flat();
  const said = byRelease.flatMap((items, at) => items.map((item) => ({ item, at })));
  return [...groupBy(said, ({ item }) => keyOf(item)).values()].flatMap((same) => {
    const holdsAt = new Set(same.map(({ at }) => at));
    const first = same.filter(({ at }) => at === same[0]?.at).map(({ item }) => item);
    return holdsAt.size === all.length
      ? first
      : first.map((item) => mark(item, (text) => qualified(text, all, holdsAt)));
  });
}
