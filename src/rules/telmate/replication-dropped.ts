import { TELMATE } from '../../providers/telmate/releases.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';

export const replicationDropped: ProviderRule = {
  id: 'telmate/replication-dropped',
  summary: 'A disk is dropped from storage replication, because 3.x defaults replicate to false.',
  ...TELMATE_VMS,
  releases: TELMATE.hasDiskTree,
  attributes: ['disk', 'disks'],
  checkPlan(change, report) {
    const dropped = change.prediction.drives.filter(({ after, fields }) => {
      return fields.includes('replicate') && !fields.includes('kind') && after?.options.replicate === '0';
    });
    report.real({
      lines: dropped.flatMap((drive) => change.prediction.linesOf(drive, ['replicate'])),
      message:
        'Replication jobs will leave this disk out. Proxmox VE replicates a disk by default, and the provider does not.',
      help: 'To keep it replicated, set replicate = true.',
    });
  },
};
