import { attributeOf, blocksOf, remove } from '../../../hcl/edit/body.ts';
import type { Step } from '../../engine/route.ts';
import { guestSites } from '../../engine/site.ts';
import { ENDS_DIFF } from '../../engine/values/fields.ts';

/** Takes back what an upgrade within Telmate wrote only to end that provider's diffs. */
export const workarounds: Step = {
  id: 'telmate-to-bpg/workarounds',
  migrate(resource) {
    const { block } = resource;
    for (const empty of blocksOf(block).filter(({ after }) => after.trim() === `# ${ENDS_DIFF.remark}`))
      empty.after = '';
    const [balloon, guests] = [attributeOf(block, 'balloon'), guestSites(resource)];
    const isUnset =
      guests.length > 0 && guests.every(({ instance }) => instance.facts && !('balloon' in instance.facts.entries));
    if (!balloon || !isUnset || balloon.text !== attributeOf(block, 'memory')?.text) return;
    if (balloon.after.trim().startsWith('# as memory')) balloon.after = '';
    remove(block, balloon);
  },
};
