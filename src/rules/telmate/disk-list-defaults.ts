import { isIn, SLOT_LIST, type Span } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import { objectsIn } from '../../util/json.ts';
import type { Claim, ProviderRule } from '../rule.ts';
import { requestOfBlock } from './model/request.ts';
import { isInWholeBlock } from './model/settings.ts';
import { idleLines } from './model/update.ts';

const LOSES_FORMAT: Span = { from: '3.0.1-rc5' };

const NO_FORMAT: Claim = {
  message: 'format is not set, which means raw, and the provider reads "raw" back. The diff returns after every apply.',
  help: 'Set format = "raw" on the disk.',
};
const NOT_A_DISK: Claim = {
  message:
    'This release gives CD and cloud-init entries a backup and a format that it never reads back. The diff returns after every apply.',
  help: 'Use the disks block, or 3.0.1-rc6 or later.',
};

export const diskListDefaults: ProviderRule = {
  id: 'telmate/disk-list-defaults',
  summary: 'An entry of the disk list differs in a default that the provider reads back another way.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: SLOT_LIST,
  attributes: ['disk'],
  checkPlan(change, report) {
    const lines = idleLines(change, ['disk']).filter((line) => !isInWholeBlock(change, line));
    if (isIn(change.release, LOSES_FORMAT))
      report.noise({ ...NO_FORMAT, lines: lines.filter(({ path, after }) => path[2] === 'format' && !after) });
    else
      report.noise({ ...NOT_A_DISK, lines: lines.filter(({ path }) => path[2] === 'format' || path[2] === 'backup') });
  },
  checkConfig(resource, report) {
    if (resource.isIgnored('disk')) return;
    for (const [position, entry] of objectsIn(requestOfBlock(resource).value('disk')).entries()) {
      const { type = 'disk', format, passthrough } = entry;
      if (!isIn(resource.release, LOSES_FORMAT)) {
        if (type === 'cdrom' || type === 'cloudinit') report.noise({ ...NOT_A_DISK, path: ['disk', position] });
      } else if (type === 'disk' && !format && !passthrough) report.noise({ ...NO_FORMAT, path: ['disk', position] });
    }
  },
};
