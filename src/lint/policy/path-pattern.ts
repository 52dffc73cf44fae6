import type { AttributePath } from '../../util/attribute-path.ts';
import { jsonIn } from '../../util/json.ts';

/** Null stands for any one name. */
export type PathPattern = readonly (string | number | null)[];

const STEP = /(?:^|\.)([\w-]+|\*)|\[(\d+|\*|"(?:[^"\\]|\\.)*")\]/gy;

/** Reads a path as reports spell it, with `*` for a name. An index may be left out, or be `[*]`. */
export function parsePathPattern(text: string): PathPattern | undefined {
  const matches = [...text.matchAll(STEP)];
  if (matches.map(([whole]) => whole).join('') !== text) return undefined;
  const steps = matches
    .filter(([, , key]) => key !== '*')
    .map(([, name, key = '']) => (name === '*' ? null : (name ?? jsonIn<string | number>(key))));
  return steps.length > 0 && steps.every((step) => step !== undefined) ? steps : undefined;
}

/** The start of `path` that a pattern names. */
export function matchPath(pattern: PathPattern, path: AttributePath): AttributePath | undefined {
  let length = 0;
  for (const wanted of pattern) {
    while (typeof wanted !== 'number' && typeof path[length] === 'number') length += 1;
    const step = path[length++];
    if (step === undefined || (wanted !== null && step !== wanted)) return undefined;
  }
  return path.slice(0, length);
}
