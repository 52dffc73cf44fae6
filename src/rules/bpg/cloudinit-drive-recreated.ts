import { BPG } from '../../providers/bpg/releases.ts';
import { CLOUD_INIT_DRIVE } from '../../providers/bpg/update.ts';
import { drivesIn } from '../../pve/config.ts';
import { cloudInitDriveIn } from '../../pve/devices.ts';
import { allDrives, linesIfAny } from '../lines.ts';
import { orLater, say } from '../phrase.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

export const cloudinitDriveRecreated: ProviderRule = {
  id: 'bpg/cloudinit-drive-recreated',
  summary: 'The cloud-init drive is deleted and made again, or cannot be added.',
  ...BPG_VMS,
  actions: ['update'],
  attributes: ['initialization'],
  checkPlan(change, report) {
    const { outcome, current } = change.prediction;
    if (outcome.refusal?.reason === 'crash' && outcome.refusal.keys.includes('initialization')) {
      report.hazard({
        lines: change.linesAt('initialization'),
        message: 'This release crashes when an initialization block is added to a VM that has none in state.',
        help: say`Upgrade the provider to ${orLater(BPG.addsCloudInitInPlace.from)}.`,
        fixedIn: BPG.addsCloudInitInPlace.from,
      });
    }
    const isMade = allDrives(change).some(({ after }) => after?.kind === 'cloudinit' && after.isNew);
    if (isMade && cloudInitDriveIn(drivesIn(current))) {
      report.hazard({
        lines: linesIfAny(CLOUD_INIT_DRIVE.flatMap((name) => change.linesAt('initialization', 0, name))),
        message: 'The provider powers the VM off, deletes its cloud-init drive and makes a new one.',
        help: say`Write the storage, format and slot that the drive has: {datastore_id} defaults to "local-lvm". If you mean to move it, pass --allow.`,
      });
    }
  },
};
