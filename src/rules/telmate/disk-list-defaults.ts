import { isInWholeBlock } from '../../providers/edit.ts';
import { firstAfter, has, TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type Claim, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const NO_FORMAT: Claim = {
  message: 'format is not set, which means raw, and the provider reads "raw" back. The diff returns after every apply.',
  help: 'Set format = "raw" on the disk.',
};
const NOT_A_DISK: Claim = {
  message:
    'This release gives CD and cloud-init entries a backup and a format that it never reads back. The diff returns after every apply.',
  // The release that ends it drops VLAN tags.
  help: `Use the disks block, or ${firstAfter('dropsVlanTag')} or later.`,
  fixedIn: TELMATE.hasNoListedFormat.from,
};

export const diskListDefaults: ProviderRule = {
  id: 'telmate/disk-list-defaults',
  summary: 'An entry of the disk list differs in a default that the provider reads back another way.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskList,
  attributes: ['disk'],
  checkPlan(change, report) {
    const lines = idleLines(change, 'disk').filter(
      (line) => !isInWholeBlock(change, line) && change.linesAt(...line.path.slice(0, 2), 'slot').length === 0,
    );
    if (has(change.release, 'hasNoListedFormat'))
      report.noise({ ...NO_FORMAT, lines: lines.filter(({ path, after }) => path[2] === 'format' && !after) });
    else
      report.noise({ ...NOT_A_DISK, lines: lines.filter(({ path }) => path[2] === 'format' || path[2] === 'backup') });
  },
  checkConfig(resource, report) {
    if (resource.isIgnored('disk')) return;
    for (const [position, entry] of requestOfBlock(resource).blocks('disk').entries()) {
      const { type = 'disk', format, passthrough } = entry;
      if (!has(resource.release, 'hasNoListedFormat')) {
        if (type === 'cdrom' || type === 'cloudinit')
          report.noise({ ...NOT_A_DISK, path: ['disk', position], outlastsFix: true });
      } else if (type === 'disk' && !format && !passthrough) report.noise({ ...NO_FORMAT, path: ['disk', position] });
    }
  },
};
