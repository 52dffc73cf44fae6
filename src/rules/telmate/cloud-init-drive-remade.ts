import { V3 } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderChange } from '../change.ts';
import type { PlanReporter, ProviderRule } from '../rule.ts';
import { linesOfDevice } from './model/devices.ts';
import { cloudInitDriveOf, isProtected } from './model/drive-loss.ts';
import { requestOf } from './model/request.ts';
import { updateOf } from './model/update.ts';

function checkShown(change: ProviderChange, report: PlanReporter): boolean {
  const { drives } = updateOf(change);
  const old = drives.find(({ before }) => before?.kind === 'cloudinit');
  const next = drives.find(({ after }) => after?.kind === 'cloudinit');
  if (!old || !next || (old === next && !old.fields.includes('storage'))) return false;
  report.hazard({
    lines: [...linesOfDevice(change, old), ...(old === next ? [] : linesOfDevice(change, next))],
    message: `The cloud-init drive gets another ${old === next ? 'storage' : 'slot'}. Applying deletes it and makes a new one.`,
    help: 'Declare it with the slot and storage that it has.',
  });
  if (old.after || !isProtected(change)) report.impact('loss');
  return true;
}

export const cloudInitDriveRemade: ProviderRule = {
  id: 'telmate/cloud-init-drive-remade',
  summary: 'An update deletes the cloud-init drive and makes a new one.',
  provider: 'telmate',
  types: [VM_TYPE],
  releases: V3,
  actions: ['update'],
  checkPlan(change, report) {
    if (checkShown(change, report)) return;
    const drive = change.facts && cloudInitDriveOf(change.facts);
    if (
      !drive ||
      drive.format === 'raw' ||
      requestOf(change).guest('disks')?.drives.get(drive.slot)?.kind !== 'cloudinit'
    )
      return;
    report.hazard({
      message: `The provider makes only raw cloud-init drives, and the one on ${drive.slot} is ${drive.format}. Any update deletes it and makes a new one.`,
      help: 'From 3.0.1-rc9, mark its slot ignore to leave it alone.',
    });
    report.impact('loss');
  },
};
