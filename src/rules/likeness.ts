import type { Json } from '../util/json.ts';

type Likeness = 'letter case' | 'whitespace or a line break' | 'order';

const sorted = (items: readonly Json[]): string =>
  items
    .map((item) => JSON.stringify(item))
    .sort()
    .join();

const words = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

/** The one way in which two values differ, if there is one. That is a cause, and no proof that they mean the same. */
export function onlyDifference(before: Json | undefined, after: Json | undefined): Likeness | undefined {
  if (Array.isArray(before) && Array.isArray(after)) return sorted(before) === sorted(after) ? 'order' : undefined;
  if (typeof before !== 'string' || typeof after !== 'string' || before === after) return undefined;
  if (before.toLowerCase() === after.toLowerCase()) return 'letter case';
  if (before.replace(/\s/g, '') === after.replace(/\s/g, '')) return 'whitespace or a line break';
  const [old, next] = [words(before), words(after)];
  return old.join() !== next.join() && sorted(old) === sorted(next) ? 'order' : undefined;
}
