import { attributeOf, blocksOf, contentOf, remove, retype } from '../../../hcl/edit/body.ts';
import { DraftBlock } from '../../../hcl/edit/draft.ts';
import { renamesOf } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';
import { startupRename } from '../../telmate/steps/startup-shutdown.ts';
import { keepWhileSet, textsIn } from '../guards.ts';
import { addRenames, insertBelow, moveAttributes, type Moves, renamesFor } from '../moves.ts';
import { optionAttributes, optionsIn } from '../option-strings.ts';

const STARTUP = { order: 'order', up_delay: 'up', down_delay: 'down' };
const IN_STARTUP: Moves = { startup_delay: 'up_delay', shutdown_timeout: 'down_delay' };

/** A string of options, or from 3.0.2-rc06 a block in which -1 means unset. */
export const startup: Step = {
  id: 'telmate-to-bpg/startup',
  converts: ['startup', 'startup_shutdown'],
  migrate(resource) {
    const { block } = resource;
    const written = attributeOf(block, 'startup');
    const rename = startupRename(resource, 'startup', STARTUP);
    for (const old of blocksOf(block, 'startup_shutdown')) {
      moveAttributes(resource, contentOf(old), IN_STARTUP);
      retype(old, 'startup');
      if (contentOf(old).items.every((item) => item.kind === 'attribute' && item.text === '-1')) remove(block, old);
    }
    if (written && blocksOf(block, 'startup').length === 0) {
      const options = optionsIn(resource, written, Object.values(STARTUP));
      const settings = optionAttributes(options, STARTUP).filter(({ text }) => text !== '"any"');
      for (const setting of settings) setting.text = setting.text.replace(/^"(\d+)"$/, '$1');
      const added = insertBelow(block, new DraftBlock('startup', settings), written);
      added.above.push(...written.above.splice(written.above.findLastIndex(({ text }) => !text.trim()) + 1));
      [added.opening, written.after] = [written.after, ''];
      keepWhileSet(resource, block, added, settings.length > 1 ? [written.text] : textsIn(added));
    }
    remove(block, written);
    addRenames(resource, {
      startup: rename,
      startup_shutdown: { read: '@.startup', elements: renamesOf(renamesFor(IN_STARTUP)) },
    });
  },
};
