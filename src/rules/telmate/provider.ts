import { isFrom, TELMATE_VERSIONS, type Release } from '../../providers/releases.ts';
import { versionsThatFit } from '../../providers/telmate/fingerprint.ts';
import { readTelmateGuest } from '../../providers/telmate/guest.ts';
import { vmidOf } from '../../providers/telmate/part.ts';
import { GUEST_TYPES } from '../../providers/telmate/values.ts';
import type { ResourceChange } from '../../terraform/plan.ts';
import { isJsonObject } from '../../util/json.ts';
import type { Provider } from '../provider.ts';
import { updateOf } from './model/update.ts';
import { fillMarked } from './model/values.ts';

/** Plan JSON has every attribute of the schema in each resource, so one of each type is enough. Text shows only some. */
function fittingVersions(resources: readonly ResourceChange[]): readonly string[] {
  let versions = TELMATE_VERSIONS;
  const seen = new Set<string>();
  for (const { type, before, after, afterUnknown, hidden } of resources) {
    if (!GUEST_TYPES.includes(type) || seen.has(type) || versions.length === 1) continue;
    // An attribute that is unknown is missing from `after`, at any depth.
    const planned = fillMarked(after, afterUnknown, [], () => null);
    const attributes = { ...before, ...(isJsonObject(planned) && planned) };
    const isWhole = !hidden && 'timeouts' in attributes;
    const exact = versionsThatFit(type, attributes, isWhole);
    // A newer release may have dropped an attribute. Those that are there still rule out the old releases.
    const fitting = (exact.length > 0 ? exact : versionsThatFit(type, attributes, false)).filter((version) =>
      versions.includes(version),
    );
    if (fitting.length > 0) versions = fitting;
    if (isWhole) seen.add(type);
  }
  return versions;
}

function fingerprint(resources: readonly ResourceChange[]): Release[] {
  const releases = fittingVersions(resources).map((version): Release => ({ provider: 'telmate', version }));
  // No rule tells the releases before 2.9.12 apart, so the first stands for them all.
  return releases.filter((release, index) => index === 0 || isFrom(release, '2.9.12'));
}

export const telmateProvider: Provider = {
  readGuest: (values, type) => readTelmateGuest(type, values),
  vmidOf,
  fingerprint,
  mayHavePlanned: ({ version }, resources) => fittingVersions(resources).includes(version),
  impactOfUpdate(change) {
    const { idle } = updateOf(change);
    return change.lines.every((line) => idle.has(line) || change.verdictOf(line) === 'noise') ? 'none' : 'change';
  },
};
