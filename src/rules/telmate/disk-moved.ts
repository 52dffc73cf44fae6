import { V3 } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { listOf } from '../wording.ts';
import { linesOfDevice } from './model/devices.ts';
import { describeDrive } from './model/drive-loss.ts';
import { updateOf } from './model/update.ts';

export const diskMoved: ProviderRule = {
  id: 'telmate/disk-moved',
  summary: 'A disk is copied in full, because its storage or format changes.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V3,
  actions: ['update'],
  attributes: ['disk', 'disks'],
  checkPlan(change, report) {
    const { drives, shrinking } = updateOf(change);
    for (const drive of drives) {
      const fields = drive.fields.filter((field) => field === 'storage' || field === 'format');
      if (
        drive.before?.kind !== 'disk' ||
        drive.after?.kind !== 'disk' ||
        shrinking.includes(drive) ||
        fields.length === 0
      )
        continue;
      report.real({
        lines: linesOfDevice(change, drive, fields),
        message: `Applying copies ${describeDrive(drive.before)} to another ${listOf(fields)} and deletes the original. The data stays, but a linked clone becomes a full one.`,
        help: 'To leave the disk where it is, write the storage and format that it has. An omitted format means raw.',
      });
    }
  },
};
