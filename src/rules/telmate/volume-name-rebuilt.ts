import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { linesOfDevice } from './model/devices.ts';
import { describeDrive } from './model/drive-loss.ts';
import { updateOf } from './model/update.ts';

export const volumeNameRebuilt: ProviderRule = {
  id: 'telmate/volume-name-rebuilt',
  summary: "A change of a disk's options points it at a volume name that the provider makes up.",
  provider: 'telmate',
  types: [VM_TYPE],
  releases: { from: '3.0.1-rc1', upTo: '3.0.2-rc05' },
  actions: ['update'],
  attributes: ['disk', 'disks'],
  checkPlan(change, report) {
    if (!change.facts) return;
    const usualName = new RegExp(`[:/]vm-${change.vmid('before')}-disk-\\d+(\\.\\w+)?$`);
    for (const drive of updateOf(change).drives) {
      const actual = change.facts.drives.get(drive.before?.slot ?? '');
      const options = drive.fields.filter((field) => !['format', 'kind', 'size', 'storage'].includes(field));
      if (actual?.kind !== 'disk' || options.length === 0 || usualName.test(actual.volume ?? '')) continue;
      report.hazard({
        lines: linesOfDevice(change, drive, options),
        message: `The volume of ${describeDrive(actual)} is not named vm-<vmid>-disk-<n>. This release sends such a name all the same, which is missing or another disk's.`,
        help: 'Make this change with 3.0.2-rc06 or later, or in Proxmox VE.',
      });
      report.impact('fail');
    }
  },
};
