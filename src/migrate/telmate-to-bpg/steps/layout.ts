import { attributesOf, insertAt, take } from '../../../hcl/edit/body.ts';
import type { DraftItem } from '../../../hcl/edit/draft.ts';
import type { Step } from '../../engine/route.ts';
import { liftHeadings } from '../comments.ts';

const META = /^(count|for_each|provider|depends_on)$/;

const hasComment = ({ above }: DraftItem): boolean => above.some(({ text }) => text.trim());

/** Most settings have gone into blocks. Those left between them join the first ones, unless a comment heads them. */
export const layout: Step = {
  id: 'telmate-to-bpg/layout',
  migrate({ block }) {
    let end = block.items.findIndex(({ kind }) => kind === 'block');
    let isHeaded = false;
    const strays = attributesOf(block).filter((attribute) => {
      const at = block.items.indexOf(attribute);
      const continues = attribute.above.length === 0 && block.items[at - 1]?.kind === 'attribute';
      isHeaded = hasComment(attribute) || (continues && isHeaded);
      return end > 0 && at > end && !isHeaded && !META.test(attribute.name);
    });
    for (const attribute of strays) insertAt(block, take(block, attribute), end++);
    liftHeadings(block);
  },
};
