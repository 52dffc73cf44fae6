import { readGuest } from '../../providers/index.ts';
import { emptyCdromsIn } from '../../providers/telmate/read-drives.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { unsentLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const MESSAGE =
  'The provider takes a cdrom block that sets nothing for no block, so the VM never gets this drive. The diff returns after every apply.';
const HELP = 'Write cdrom { passthrough = false }.';

export const emptyCdromNotSent: ProviderRule = {
  id: 'telmate/empty-cdrom-not-sent',
  summary: 'An empty cdrom block never reaches the VM.',
  ...TELMATE_VMS,
  releases: TELMATE.skipsEmptyCdrom,
  attributes: ['disks'],
  checkPlan(change, report) {
    report.noise({
      lines: unsentLines(change, 'disks'),
      message: MESSAGE,
      help: HELP,
    });
  },
  checkConfig(resource, report) {
    // A VM that has the drive already keeps it.
    const { state } = resource;
    const existing = state && readGuest(resource.type, state.attributes, resource.release, ['disks']);
    for (const path of emptyCdromsIn(requestOfBlock(resource).value('disks'))) {
      if (!existing?.drives.has(String(path[4]))) report.noise({ path, message: MESSAGE, help: HELP });
    }
  },
};
