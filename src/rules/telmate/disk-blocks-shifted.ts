import { TELMATE } from '../../providers/telmate/releases.ts';
import { objectsIn } from '../../util/json.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

export const diskBlocksShifted: ProviderRule = {
  id: 'telmate/disk-blocks-shifted',
  summary: 'A 2.x disk block is removed from the middle, so the later blocks describe the wrong disks.',
  ...TELMATE_VMS,
  releases: TELMATE.numbersDisksByPosition,
  actions: ['update'],
  attributes: ['disk'],
  checkPlan(change, report) {
    const [old, next] = [objectsIn(change.before.disk), objectsIn(change.after.disk)];
    if (next.length >= old.length) return;
    const takesSizeOfNext = (position: number): boolean =>
      next[position]?.size !== old[position]?.size && next[position]?.size === old[position + 1]?.size;
    report.real({
      lines: next.flatMap((_, position) => (takesSizeOfNext(position) ? change.linesAt('disk', position, 'size') : [])),
      message:
        "This release pairs blocks with disks by position. The removed block's disk stays, and gets the settings of the next block.",
      help: 'Put the block back, and only ever add blocks at the end. Detach a disk in Proxmox VE.',
    });
  },
};
