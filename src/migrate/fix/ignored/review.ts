// Works out each guest's next plan as if its block had no `ignore_changes`.
import { attributesOf } from '../../../hcl/edit/body.ts';
import { type AttributePath, dottedPath, formatPath, isWithin } from '../../../util/attribute-path.ts';
import type { JsonObject } from '../../../util/json.ts';
import type { HiddenValue, IgnoredEntry } from '../../engine/report.ts';
import type { ResourceDraft } from '../../engine/resource-draft.ts';
import { type GuestSite, guestSites } from '../../engine/site.ts';
import { writeGuests } from '../../engine/values/match-guest.ts';
import type { Judged } from '../cause.ts';
import { isSilent } from '../drift/choose.ts';
import { fieldsFor, forWriting } from '../fields.ts';
import { review, type Review } from '../review.ts';
import { shownSide, subjectOf } from '../shown.ts';

export type StateOf = (site: GuestSite) => JsonObject;

const overlaps = (one: AttributePath, other: AttributePath): boolean => isWithin(one, other) || isWithin(other, one);

const hiddenBy = (entry: AttributePath, { differences }: Review): Judged[] =>
  differences.filter(({ path }) => overlaps(path, entry));

function reviewsOf(resource: ResourceDraft, stateOf: StateOf): Review[] {
  return guestSites(resource).map((site) => review({ ignores: () => false }, site, stateOf(site)));
}

/**
 * Writes the guests' values under each entry that hides only false diffs, so that it becomes needless.
 * Gives the guests' plans as they are afterwards.
 */
export function endHiddenDiffs(resource: ResourceDraft, entries: AttributePath[], stateOf: StateOf): Review[] {
  const reviews = entries.length > 0 ? reviewsOf(resource, stateOf) : [];
  const [first] = reviews;
  if (!first || reviews.some(({ site }) => !site.instance.facts)) return reviews;
  const fields = fieldsFor(first.site.instance);
  // What the guest lacks, or an update never sends, a new guest would still get.
  const canEnd = (each: Judged): boolean =>
    each.verdict === 'noise' &&
    each.guest !== undefined &&
    each.guest !== fields(dottedPath(each.path)).refused &&
    !each.isOrder &&
    !each.isMisread &&
    (!each.isUnsent || isSilent(each));
  const hidden = entries.map((entry) => reviews.flatMap((each) => hiddenBy(entry, each)));
  const taken = new Set(hidden.filter((all) => all.every(canEnd)).flat());
  if (taken.size === 0) return reviews;
  const wanted = new Map(reviews.map(({ site, blend }) => [site, blend(taken)]));
  // What cannot be written stays hidden, and is listed as that.
  const unignored = { ...resource, ignores: () => false, refuse: () => undefined };
  for (const [instance, values] of writeGuests(unignored, forWriting(fields), (site) => wanted.get(site) ?? {})) {
    const message = `A false diff hid under ignore_changes. The HCL now says what the guest has: ${values.join('; ')}.`;
    resource.note({ instance, message, help: 'No guest is touched.' });
  }
  return reviewsOf(resource, stateOf);
}

/** What keeps an entry from being called needless, although no difference was found under it. */
function doubtOn(entry: AttributePath, { site, unknown }: Review, { schema }: ResourceDraft): string | undefined {
  if (!site.instance.facts) return `there are no guest facts for ${site.instance.address}`;
  const asLists = attributesOf(site.body).filter(({ name }) => schema.blocks.has(name));
  const open = [...unknown, ...asLists.map(({ name }) => [name])].find((path) => overlaps(path, entry));
  return open && `only Terraform can work out ${formatPath(open)}`;
}

function hiddenValue({ site }: Review, difference: Judged): HiddenValue {
  return {
    ...subjectOf(site.instance),
    path: formatPath(difference.path),
    verdict: difference.verdict,
    before: shownSide(difference, 'guest', site.instance),
    after: shownSide(difference, 'hcl', site.instance),
  };
}

/** What each entry hides of the block's guests, by the `reviews` that `endHiddenDiffs` gave. */
export function reviewIgnored(
  resource: ResourceDraft,
  entries: AttributePath[],
  reviews: Review[],
): Omit<IgnoredEntry, 'address' | 'location'>[] {
  return entries.map((entry) => {
    const path = formatPath(entry) || 'all';
    const hides = reviews.flatMap((each) => hiddenBy(entry, each).map((one) => hiddenValue(each, one)));
    if (hides.length > 0) return { path, status: 'hides', hides };
    const reason = resource.inputs.hasHiddenCallers
      ? 'the module is downloaded, and has other callers'
      : reviews.map((each) => doubtOn(entry, each, resource)).find(Boolean);
    return reason ? { path, status: 'unknown', reason, hides } : { path, status: 'needless', hides };
  });
}
