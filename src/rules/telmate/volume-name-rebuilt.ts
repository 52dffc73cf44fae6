import { firstAfter, TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { describeDrive } from './support/drives.ts';

export const volumeNameRebuilt: ProviderRule = {
  id: 'telmate/volume-name-rebuilt',
  summary: "A change of a disk's options points it at a volume name that the provider makes up.",
  ...TELMATE_VMS,
  releases: TELMATE.rebuildsVolumeNames,
  fixedIn: firstAfter('rebuildsVolumeNames'),
  actions: ['update'],
  attributes: ['disk', 'disks'],
  checkPlan(change, report) {
    if (!change.facts) return;
    const usualName = new RegExp(`[:/]vm-${change.vmid('before')}-disk-\\d+(\\.\\w+)?$`);
    for (const drive of change.prediction.drives) {
      const actual = change.facts.drives.get(drive.before?.slot ?? '');
      const options = drive.fields.filter((field) => !['format', 'kind', 'size', 'storage'].includes(field));
      if (actual?.kind !== 'disk' || options.length === 0 || usualName.test(actual.volume ?? '')) continue;
      report.hazard({
        lines: change.prediction.linesOf(drive, options),
        message: `The volume of ${describeDrive(actual)} is not named vm-<vmid>-disk-<n>. This release sends such a name all the same, which is missing or another disk's.`,
        help: `Make this change with ${firstAfter('rebuildsVolumeNames')} or later, or in Proxmox VE.`,
      });
      report.impact('fail');
    }
  },
};
