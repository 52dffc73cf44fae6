import { attributesOf } from '../../hcl/edit/body.ts';
import { keepWhere } from '../../hcl/edit/dynamic.ts';
import { literalText, operand } from '../../hcl/edit/source-text.ts';
import { variablesIn } from '../../hcl/walk.ts';
import { groupBy } from '../../util/group.ts';
import type { ResourceDraft } from '../engine/resource-draft.ts';
import { type Site, sitesIn } from '../engine/site.ts';
import type { Difference } from './differences.ts';

/** Whether one of a block's inputs says something, if none does for the `empty` sites. */
function conditionFor(empty: [Site, ...Site[]]): string | undefined {
  const inputs = attributesOf(empty[0].body).filter(({ expression }) => variablesIn(expression).length > 0);
  const switches = inputs.filter(({ name }) => name === 'enabled');
  const tests = (switches.length > 0 ? switches : inputs).map(({ text }) => {
    const values = new Set(empty.map((site) => site.evaluate(text)));
    if ([...values].some((value) => value || value === undefined)) return undefined;
    return [...values].map((value) => `${operand(text)} != ${literalText(value)}`).join(' && ');
  });
  return tests.length > 0 && !tests.includes(undefined) ? [...new Set(tests)].join(' || ') : undefined;
}

/**
 * A block whose inputs are all zero describes nothing, and no refresh stores it. Deleting it would leave those inputs
 * dead, so it is kept for when one of them is set.
 */
export function switchOffEmptyBlocks(resource: ResourceDraft, differences: Difference[]): void {
  const lacking = differences
    .filter(({ isBlock, guest }) => isBlock && guest === undefined)
    .flatMap(({ site, path }) => site.children(String(path.at(-2)))?.[Number(path.at(-1))] ?? []);
  for (const [block, sites] of groupBy(lacking, ({ declaration }) => declaration)) {
    const condition = block.type === 'dynamic' ? undefined : conditionFor(sites as [Site, ...Site[]]);
    const isEmpty = ({ id }: Site): boolean => sites.some((site) => site.id === id);
    if (
      condition &&
      sitesIn(resource.sites, block).every((site) => !site.instance || site.evaluate(condition) === !isEmpty(site))
    )
      keepWhere(block, condition);
  }
}
