import { has } from '../../../providers/telmate/releases.ts';
import { type Rename, type Renames, renamesOf } from '../../engine/config/references/renames.ts';
import type { Step } from '../../engine/route.ts';

const nested = (depth: number, leaf: Renames): Rename => ({
  elements: depth > 0 ? new Map([['*', nested(depth - 1, leaf)]]) : leaf,
});

/** In 3.0.1-rc1 a disk's size was a number of GiB. A number still works in HCL, but it reads back as "40G". */
export const sizeUnits: Step = {
  id: 'telmate/size-units',
  migrate({ source, renames }) {
    if (!has(source, 'storesSizeAsNumber')) return;
    const size = 'tonumber(trim(@.size, "GT")) * (endswith(@.size, "T") ? 1024 : 1)';
    renames.set('disks', nested(3, renamesOf({ size: `(${size})` })));
  },
};
