import { closest, distance } from 'fastest-levenshtein';

/** A sentence to append to the message about an unknown word: ` Did you mean "x"?`, or nothing if none is near. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const typed = word.toLowerCase();
  const best = candidates.find((candidate) => candidate.endsWith(`/${typed}`)) ?? closest(typed, candidates);
  const isNear = best.endsWith(`/${typed}`) || distance(typed, best) <= Math.max(2, best.length / 3);
  return isNear ? ` Did you mean "${best}"?` : '';
}
