import { attributeOf, blocksOf, contentOf, remove, retype } from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';
import { optionText } from '../conversions.ts';
import { keepWhileSet } from '../guards.ts';
import { addRenames, insertBelow, moveAttributes, type Moves, renamesFor } from '../moves.ts';

const STARTUP = { order: 'order', up_delay: 'up', down_delay: 'down' };
const IN_STARTUP: Moves = { startup_delay: 'up_delay', shutdown_timeout: 'down_delay' };

/** A string of options, or from 3.0.2-rc06 a block in which -1 means unset. */
export const startup: Step = {
  id: 'telmate-to-bpg/startup',
  converts: ['startup', 'startup_shutdown'],
  migrate(resource) {
    const { block, sites } = resource;
    const written = attributeOf(block, 'startup');
    for (const old of blocksOf(block, 'startup_shutdown')) {
      moveAttributes(resource, contentOf(old), IN_STARTUP);
      retype(old, 'startup');
      if (contentOf(old).items.every((item) => item.kind === 'attribute' && item.text === '-1')) remove(block, old);
    }
    if (written && blocksOf(block, 'startup').length === 0) {
      const settings = Object.entries(STARTUP).flatMap(([name, key]) => {
        const text = optionText(written.text, key, sites)?.replace(/^"(\d+)"$/, '$1');
        return text === undefined || text === '"any"' ? [] : [new DraftAttribute(name, text)];
      });
      const added = insertBelow(block, new DraftBlock('startup', settings), written);
      added.above.push(...written.above.splice(written.above.findLastIndex(({ text }) => !text.trim()) + 1));
      [added.opening, written.after] = [written.after, ''];
      keepWhileSet(resource, block, added, settings.length > 0 ? [written.text] : []);
    }
    remove(block, written);
    addRenames(resource, {
      startup: { refusal: 'Refer to startup[0].order, .up_delay or .down_delay.', ignore: '@.startup' },
      startup_shutdown: { read: '@.startup', elements: renamesOf(renamesFor(IN_STARTUP)) },
    });
  },
};
