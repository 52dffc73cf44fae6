import { closest, distance } from 'fastest-levenshtein';

/** A sentence to append to the message about an unknown word: ` Did you mean "x"?`, or nothing if none is near. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return '';
  const typed = word.toLowerCase();
  const withFolder = candidates.find((candidate) => candidate.endsWith(`/${typed}`));
  const best = withFolder ?? closest(typed, candidates);
  const isNear = withFolder !== undefined || distance(typed, best.toLowerCase()) <= Math.max(2, best.length / 3);
  return isNear ? ` Did you mean "${best}"?` : '';
}

export function unknownKey(name: string, keys: readonly string[]): string {
  return `Unknown key ${JSON.stringify(name)}.${didYouMean(name, keys) || ` The keys are ${keys.join(', ')}.`}`;
}
