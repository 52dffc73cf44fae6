import type { ResourceDraft } from '../engine/resource-draft.ts';
import { guestSites } from '../engine/site.ts';
import { writeGuests } from '../engine/values/match-guest.ts';
import { type FixSettings, isTaken } from './cause.ts';
import { forWriting } from './fields.ts';
import { fieldsFor, review, type Review } from './review.ts';

/** One guest's plan before and after the edits. */
export interface Settled {
  first: Review;
  last: Review;
}

/** Edits one block until its guests' plans hold only what is not taken. */
export function settle(resource: ResourceDraft, settings: FixSettings): Settled[] {
  const reviews = guestSites(resource).map((site) => review(resource, site));
  const taken = new Set(reviews.flatMap(({ differences }) => differences.filter((each) => isTaken(each, settings))));
  const [first] = reviews;
  if (!first || taken.size === 0) return reviews.map((each) => ({ first: each, last: each }));
  const wanted = new Map(reviews.map(({ site, blend }) => [site, blend(taken)]));
  writeGuests(resource, forWriting(fieldsFor(first.site.instance)), (site) => wanted.get(site) ?? {});
  return reviews.map((each) => ({ first: each, last: review(resource, each.site) }));
}
