import { isInWholeBlock } from '../../providers/edit.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const MESSAGE =
  "2.x takes a disk's number from the position of its block, and ignores slot. The diff returns after every apply.";
const HELP = 'Remove slot, or set it to the position of the block, counted from 0.';

export const diskSlotIgnored: ProviderRule = {
  id: 'telmate/disk-slot-ignored',
  summary: "A 2.x disk's slot is not its position, which is all that the provider goes by.",
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  attributes: ['disk'],
  checkPlan(change, report) {
    const lines = idleLines(change, 'disk').filter((line) => line.path[2] === 'slot' && !isInWholeBlock(change, line));
    report.noise({ lines, message: MESSAGE, help: HELP });
  },
  checkConfig(resource, report) {
    for (const [position, { slot }] of requestOfBlock(resource).blocks('disk').entries()) {
      const path = ['disk', position, 'slot'];
      if (typeof slot === 'number' && slot !== position)
        report.noise({ path, message: MESSAGE, help: HELP, fixes: [{ remove: path }] });
    }
  },
};
