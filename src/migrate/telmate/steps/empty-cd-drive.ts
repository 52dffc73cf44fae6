import { blocksOf, contentOf, contentsAt, setAttribute } from '../../../hcl/edit/body.ts';
import { TELMATE } from '../../../providers/telmate/releases.ts';
import type { Step } from '../../engine/route.ts';

/** From 3.0.1-rc9 a block with nothing in it counts as no block, so a new guest would not get the drive. */
export const emptyCdDrive: Step = {
  id: 'telmate/empty-cd-drive',
  since: TELMATE.skipsEmptyCdrom.from,
  migrate({ block }) {
    const slots = contentsAt(block, ['disks'])
      .flatMap((tree) => blocksOf(tree))
      .flatMap((bus) => blocksOf(contentOf(bus)));
    for (const cdrom of slots.flatMap((slot) => contentsAt(contentOf(slot), ['cdrom']))) {
      if (cdrom.items.length === 0) setAttribute(cdrom, 'passthrough', 'false');
    }
  },
};
