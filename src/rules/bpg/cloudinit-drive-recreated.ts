import { has } from '../../providers/bpg/behaviour.ts';
import { blockIn } from '../../providers/bpg/values.ts';
import { CLOUD_INIT_DRIVE, fateOfCloudInit } from '../../providers/bpg/volume-update.ts';
import type { ProviderRule } from '../rule.ts';
import { lossIn, VMS } from './support/claims.ts';
import { editOf } from './support/edit.ts';

export const cloudinitDriveRecreated: ProviderRule = {
  id: 'bpg/cloudinit-drive-recreated',
  summary: 'The cloud-init drive is deleted and made again, or cannot be added.',
  provider: 'bpg',
  types: VMS,
  actions: ['update'],
  attributes: ['initialization'],
  checkPlan(change, report) {
    const edit = editOf(change);
    const isAdded =
      edit.changes('initialization') && !blockIn(edit.before.initialization) && blockIn(edit.after.initialization);
    if (isAdded && !has(change.release, 'addsCloudInitInPlace')) {
      report.hazard({
        lines: change.linesAt('initialization'),
        message: 'This release crashes when an initialization block is added to a VM that has none in state.',
        help: 'Upgrade the provider to 0.74.1 or later.',
      });
      report.impact('fail');
    } else if (fateOfCloudInit(edit) === 'recreated') {
      report.hazard({
        lines: CLOUD_INIT_DRIVE.flatMap((name) => change.linesAt('initialization', 0, name)),
        message: 'The provider powers the VM off, deletes its cloud-init drive and makes a new one.',
        help: 'Write the storage, format and slot that the drive has: datastore_id defaults to "local-lvm". If you mean to move it, pass --allow.',
      });
      report.impact(lossIn(change));
    }
  },
};
