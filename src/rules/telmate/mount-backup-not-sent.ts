import { TELMATE } from '../../providers/telmate/releases.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_CONTAINERS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

const MESSAGE =
  'The provider never sends backup = true for a mount point, so this volume is not backed up. The diff returns after every apply.';
const HELP = 'Turn the backup on in Proxmox VE, and again after each change of a mountpoint block.';

export const mountBackupNotSent: ProviderRule = {
  id: 'telmate/mount-backup-not-sent',
  summary: 'A mount point asks for backups, and the provider never passes that on.',
  ...TELMATE_CONTAINERS,
  releases: TELMATE.dropsMountBackup,
  attributes: ['mountpoint'],
  checkPlan(change, report) {
    const lines = idleLines(change, 'mountpoint').filter(({ path, after }) => path[2] === 'backup' && after === true);
    report.noise({ lines, message: MESSAGE, help: HELP });
  },
  checkConfig(resource, report) {
    for (const [position, { backup }] of requestOfBlock(resource).blocks('mountpoint').entries()) {
      if (backup === true) report.noise({ path: ['mountpoint', position, 'backup'], message: MESSAGE, help: HELP });
    }
  },
};
