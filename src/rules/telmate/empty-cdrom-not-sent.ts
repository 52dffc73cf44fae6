import { SKIPS_EMPTY_CDROM } from '../../providers/telmate/behaviour.ts';
import { readTelmateGuest } from '../../providers/telmate/guest.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import { DRIVES } from '../../providers/telmate/vm.ts';
import type { ProviderRule } from '../rule.ts';
import { requestOfBlock } from './model/request.ts';
import { idleLines, updateOf } from './model/update.ts';
import { emptyCdromsIn } from './model/values.ts';

const MESSAGE =
  'The provider takes a cdrom block that sets nothing for no block, so the VM never gets this drive. The diff returns after every apply.';
const HELP = 'Write cdrom { passthrough = false }.';

export const emptyCdromNotSent: ProviderRule = {
  id: 'telmate/empty-cdrom-not-sent',
  summary: 'An empty cdrom block never reaches the VM.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: SKIPS_EMPTY_CDROM,
  attributes: ['disks'],
  checkPlan(change, report) {
    const { unsent } = updateOf(change);
    report.noise({
      lines: idleLines(change, ['disks']).filter((line) => unsent.has(line)),
      message: MESSAGE,
      help: HELP,
    });
  },
  checkConfig(resource, report) {
    // A VM that has the drive already keeps it.
    const { state } = resource;
    const existing = state && readTelmateGuest(resource.type, state.attributes, [DRIVES]);
    for (const path of emptyCdromsIn(requestOfBlock(resource).value('disks'))) {
      if (!existing?.drives.has(String(path[4]))) report.noise({ path, message: MESSAGE, help: HELP });
    }
  },
};
