import { formatAddress } from '../../../hcl/address.ts';
import { locate } from '../../../hcl/locate.ts';
import { ignoredPaths } from '../../../hcl/settings.ts';
import { attributeOf, blocksOf } from '../../../hcl/walk.ts';
import type { Declared } from '../../engine/config/hcl-drafts.ts';
import type { IgnoredEntry } from '../../engine/report.ts';
import type { Step } from '../../engine/route.ts';
import { endHiddenDiffs, reviewIgnored, type StateOf } from './review.ts';

/** Adds the user's own entries of one block to `found`. Those that this run writes are explained where they stand. */
export function ignoredStep(
  { resource: { block, file, address } }: Declared,
  stateOf: StateOf,
  found: IgnoredEntry[],
): Step {
  return {
    id: 'fix/hidden-diff',
    migrate(resource) {
      const entries = ignoredPaths(block).map(({ path }) => path);
      const list = blocksOf(block, 'lifecycle').map((lifecycle) => attributeOf(lifecycle, 'ignore_changes'))[0];
      if (!list) return;
      const reviews = endHiddenDiffs(resource, entries, stateOf);
      const modules = address.modules.map(({ name }) => ({ name }));
      const where = {
        address: formatAddress({ ...address, modules, key: undefined }),
        location: locate(file, list.start),
      };
      found.push(...reviewIgnored(resource, entries, reviews).map((entry) => ({ ...where, ...entry })));
    },
  };
}
