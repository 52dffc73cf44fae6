import { quote } from '../../hcl/escapes.ts';
import { TELMATE } from '../../providers/telmate/releases.ts';
import { isZero } from '../../util/json.ts';
import { allDrives, linesIfAny } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

export const cloudInitDriveRemade: ProviderRule = {
  id: 'telmate/cloud-init-drive-remade',
  summary: 'An update deletes the cloud-init drive and makes a new one.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  actions: ['update'],
  checkPlan(change, report) {
    const drives = allDrives(change);
    const old = drives.find(({ before }) => before?.kind === 'cloudinit');
    const next = drives.find(({ after }) => after?.kind === 'cloudinit' && after.isNew);
    if (!old || !next) return;
    if (old === next && !old.fields.includes('storage')) {
      return report.hazard({
        message: `The provider makes only raw cloud-init drives, and the one on ${old.key} is ${old.before?.format}. Any update deletes it and makes a new one.`,
        help: `From ${TELMATE.canIgnoreSlots.from}, leave it alone: write ${isZero(change.after.disk) ? 'ignore = true in its slot, in place of the cloudinit block' : 'type = "ignore" in its disk block'}.`,
      });
    }
    report.hazard({
      lines: linesIfAny([...new Set([old, next])].flatMap((drive) => change.prediction.linesOf(drive))),
      message: `The cloud-init drive gets another ${old === next ? 'storage' : 'slot'}. Applying deletes it and makes a new one.`,
      help: `Declare it as it is: on ${old.key}, with ${old.before?.storage ? `storage = ${quote(old.before.storage)}` : 'its storage'}.`,
    });
  },
};
