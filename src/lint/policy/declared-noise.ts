import { declaredNoise } from '../../rules/core/declared-noise.ts';
import { advise, oldValues } from '../../rules/old-values.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { type AttributePath, formatPath, isWithin, valueAt } from '../../util/attribute-path.ts';
import { groupBy } from '../../util/group.ts';
import { didYouMean } from '../../util/suggest.ts';
import { areEqual, type Equality } from './equality.ts';
import { matchPath } from './path-pattern.ts';
import type { NoiseEntry } from './policy.ts';
import type { Review } from './review.ts';

const WORDS: Record<Equality, string> = {
  case: 'letter case',
  order: 'order',
  whitespace: 'whitespace',
  json: 'how the JSON is written',
  default: 'whether the default is written out',
};

/** Two blocks that swap the values that plan text shows may differ in those that it hides. */
function hidesPartOfItems({ hidden, trimmed }: ResourceChange, path: AttributePath): boolean {
  if (!hidden) return false;
  const hidesSiblings = (place: AttributePath): boolean => place.length === path.length - 1 && isWithin(path, place);
  const hidesInside = [...hidden.attributesOf, ...hidden.blocksOf].some((place) => isWithin(place, path));
  return hidesInside || (!!trimmed && hidden.blocksOf.some(hidesSiblings));
}

function holdsAt(path: AttributePath, entry: NoiseEntry, resource: ResourceChange): boolean {
  const { before, after, afterUnknown } = resource;
  // A block that comes or goes is a change, even if all that it sets is a default.
  const isInBoth = [before, after].every((side) => valueAt(side, path.slice(0, -1)));
  if (!isInBoth || hasMark(marksAt(afterUnknown, path))) return false;
  const equal = entry.equal.filter((kind) => kind !== 'order' || !hidesPartOfItems(resource, path));
  return areEqual(valueAt(before, path), valueAt(after, path), { ...entry, equal });
}

/** An entry that matches nothing is usual, unless it names no attribute and a changed one is spelt much like it. */
function misspelling({ path: [name] }: NoiseEntry, { resource, lines }: Review): string {
  if (typeof name !== 'string' || name in { ...resource.before, ...resource.after }) return '';
  const changed = lines.map(({ path }) => String(path[0]));
  // Plan text may hide the attribute that is named.
  return didYouMean(name, resource.hidden ? changed.filter((each) => each === name.toLowerCase()) : changed);
}

/** Calls the lines noise whose two sides a config entry declares equal. */
export function declareNoise(review: Review, entries: readonly NoiseEntry[]): void {
  const { resource } = review;
  const { spellPath = formatPath } = resource;
  for (const entry of entries) {
    const matched = review.lines.flatMap((line) => {
      const path = matchPath(entry.path, line.path);
      return path && review.on(line).verdict !== 'noise' ? { line, path } : [];
    });
    const where = `${entry.location.file}:${entry.location.line}`;
    const hint = misspelling(entry, review);
    if (hint) review.caveat(`The noise entry at ${where} names no attribute of this resource.${hint}`);
    for (const [name, group] of groupBy(matched, ({ path }) => spellPath(path))) {
      const [path, lines] = [group[0]?.path ?? [], group.map(({ line }) => line)];
      if (!holdsAt(path, entry, resource)) continue;
      const objection = lines.map((line) => review.objectionTo(line)).find(Boolean);
      if (objection) {
        review.caveat(`The noise entry at ${where} does not hold for ${name}: ${objection}.`);
        continue;
      }
      const ways = entry.equal.map((kind) => WORDS[kind]).join(' or ');
      const message = `The two sides of ${name} differ only in ${ways}, which ${where} calls noise: ${entry.reason}`;
      const advice = advise(oldValues(review.subjects[0], lines), (values) => `To end the diff, write ${values}.`);
      review.add({ rule: declaredNoise.id, verdict: 'noise', claim: { lines, path, message, ...advice } });
    }
  }
}
