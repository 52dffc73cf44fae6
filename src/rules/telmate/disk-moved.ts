import { quote } from '../../hcl/escapes.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { describeDrive } from './support/drives.ts';

export const diskMoved: ProviderRule = {
  id: 'telmate/disk-moved',
  summary: 'A disk is copied in full, because its storage or format changes.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['update'],
  attributes: ['disk', 'disks'],
  checkPlan(change, report) {
    for (const drive of change.prediction.drives) {
      const fields = drive.fields.filter((field) => field === 'storage' || field === 'format');
      if (drive.before?.kind !== 'disk' || drive.after?.kind !== 'disk' || drive.after.isNew || fields.length === 0)
        continue;
      const lines = change.prediction.linesOf(drive, fields);
      const values = fields.map((field) => `${field} = ${quote(drive.before?.[field] ?? 'raw')}`);
      report.real({
        lines,
        message: `Applying copies ${describeDrive(drive.before)} to another ${listOf(fields)} and deletes the original. The data stays, but a linked clone becomes a full one.`,
        help: `To leave the disk where it is, write ${listOf(values)} in its block.${fields.includes('format') ? ' An omitted format means raw.' : ''}`,
      });
    }
  },
};
