import { isDeepStrictEqual } from 'node:util';
import { blocksOf } from '../../hcl/edit/body.ts';
import { plainText } from '../../providers/fields.ts';
import { type AttributePath, dottedPath, isWithin } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { guestSites, type GuestSite } from '../engine/site.ts';
import { writeGuests } from '../engine/values/match-guest.ts';
import { diskOrder } from '../telmate/steps/disk-order.ts';
import { sortBlocks } from '../telmate/steps/positions.ts';
import { causeOf, type FixSettings, isTaken, type Judged } from './cause.ts';
import { switchOffEmptyBlocks } from './empty-blocks.ts';
import { fieldsFor, forWriting } from './fields.ts';
import { addIgnored, reasonToIgnore } from './ignore.ts';
import { endInState } from './in-state.ts';
import { review, type Review } from './review.ts';
import { isInOtherForm } from './two-forms.ts';

/** What ends a difference: an edit of the HCL or of the state, or an entry of `ignore_changes`. */
export type Remedy = 'hcl' | 'state' | 'ignore';

/** One guest's plan before and after the edits. */
export interface Settled {
  first: Review;
  last: Review;
  /** The differences of `first` that were to be ended. */
  remedies: Map<Judged, Remedy>;
  state: JsonObject;
  /** Its block's false diffs were left, because they bring a real change with them. */
  isHeld: boolean;
}

/** An update sends more than the plan shows. If only false lines cause it, ending them takes that change out of the plan. */
export const ridesOnNoise = ({ differences, effects, replaces }: Review): boolean =>
  effects.length > 0 &&
  !replaces &&
  differences.some(({ isHidden }) => !isHidden) &&
  differences.every((each) => each.isHidden || causeOf(each) === 'noise');

function remedyInHcl({ path, guest, isMisread }: Judged, { site }: Review): Remedy {
  const { refused } = fieldsFor(site.instance)(dottedPath(path));
  return isMisread || (refused !== undefined && refused === guest) ? 'ignore' : 'hcl';
}

function choose(resource: ResourceDraft, first: Review, settings: FixSettings, isHeld: boolean): Settled {
  const taken = isHeld ? [] : first.differences.filter((each) => isTaken(each, settings));
  const { state, ended } = endInState(
    resource,
    first.site,
    first.state,
    taken.filter((each) => causeOf(each) === 'noise'),
  );
  const remedies = taken.map((each) => [each, ended.includes(each) ? 'state' : remedyInHcl(each, first)] as const);
  return { first, last: first, remedies: new Map(remedies), state, isHeld };
}

/** Puts the blocks in the order that a refresh gives them. */
function sort(resource: ResourceDraft, { path, guest, site }: Judged, { site: { instance } }: Review): void {
  const type = String(path.at(-1));
  if (type === 'disk' && instance.source.provider === 'telmate') return diskOrder.migrate?.(resource);
  const { identity = '' } = fieldsFor(instance)(dottedPath(path));
  const keys = (guest as Json[]).map(plainText);
  const ranks = new Map(
    site.children(type)?.map((child) => [child.declaration, keys.indexOf(plainText(child.value(identity)))]),
  );
  if (blocksOf(site.body, type).length > 1) sortBlocks(site.body, type, (block) => (ranks.get(block) ?? -1) >>> 0);
}

/** Edits one block until its guests' plans hold only what is not taken. `stateOf` gives a state that was edited already. */
export function settle(
  resource: ResourceDraft,
  settings: FixSettings,
  stateOf?: (site: GuestSite) => JsonObject,
): Settled[] {
  const reviews = guestSites(resource).map((site) => review(resource, site, stateOf?.(site)));
  const isHeld = !settings.drift && reviews.some(ridesOnNoise);
  const all = reviews.map((first) => choose(resource, first, settings, isHeld));
  const [one] = reviews;
  if (!one || all.every(({ remedies }) => remedies.size === 0)) return all;
  const needing = (remedy: Remedy): [Judged, Review][] =>
    all.flatMap(({ first, remedies }) =>
      [...remedies].filter(([, own]) => own === remedy).map(([each]): [Judged, Review] => [each, first]),
    );

  const written = new Set(needing('hcl').flatMap(([each]) => (isInOtherForm(each) ? [] : each)));
  const wanted = new Map(reviews.map(({ site, blend }) => [site, blend(written)]));
  switchOffEmptyBlocks(resource, [...written]);
  if (written.size > 0)
    writeGuests(resource, forWriting(fieldsFor(one.site.instance)), (site) => wanted.get(site) ?? {});
  const again = (settled: Settled, ignores = resource.ignores): Review =>
    review({ ignores }, settled.first.site, settled.state);
  const isSorted = new Set<string>();
  for (const [difference, first] of needing('hcl').filter(([{ isOrder }]) => isOrder)) {
    if (!isSorted.has(difference.path.join())) sort(resource, difference, first);
    isSorted.add(difference.path.join());
  }

  // Sorting moves the blocks, so the entries are taken from the HCL as it now stands.
  const ignored: AttributePath[] = [];
  for (const settled of needing('ignore').length > 0 ? all : []) {
    const now = again(settled);
    for (const each of now.differences.filter((it) => causeOf(it) === 'noise' && remedyInHcl(it, now) === 'ignore')) {
      const isNew = !ignored.some((path) => isDeepStrictEqual(path, each.path));
      if (isNew && addIgnored(resource.block, each, reasonToIgnore(each, now.site.instance.source)))
        ignored.push(each.path);
    }
  }
  const ignores = (path: AttributePath): boolean =>
    resource.ignores(path) || ignored.some((entry) => isWithin(path, entry));
  return all.map((settled) => ({ ...settled, last: again(settled, ignores) }));
}
