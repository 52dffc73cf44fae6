import { BPG } from '../../providers/bpg/releases.ts';
import { pairDisks } from '../../providers/bpg/update-disks.ts';
import { say, version } from '../phrase.ts';
import { BPG_GUESTS, type ProviderRule } from '../rule.ts';
import { diskLines } from './support/claims.ts';

export const backupTurnedOff: ProviderRule = {
  id: 'bpg/backup-turned-off',
  summary: 'A disk or mount point is taken out of backups.',
  ...BPG_GUESTS,
  actions: ['update'],
  attributes: ['disk', 'mount_point'],
  checkPlan(change, report) {
    const edit = change.prediction.edit;
    const lines =
      edit.kind === 'vm'
        ? pairDisks(edit)
            .kept.filter(({ before, after }) => before.values.backup === true && after.values.backup === false)
            .flatMap((disk) => diskLines(change, disk, 'backup'))
        : change
            .linesAt('mount_point')
            .filter(({ path, before, after }) => path[2] === 'backup' && before === true && after === false);
    for (const line of lines) {
      report.hazard({
        lines: [line],
        message: 'From now on, backups of the guest leave this volume out.',
        help:
          edit.kind === 'vm'
            ? say`Set {backup = true}, or pass --allow if the data needs no backup.`
            : say`Write {backup = true}. From ${version(BPG.defaultsToNoMountBackup.from)} a mount point that does not say so has no backups.`,
      });
    }
  },
};
