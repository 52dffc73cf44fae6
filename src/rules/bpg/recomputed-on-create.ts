import { fieldOf } from '../../providers/bpg/values.ts';
import type { ProviderRule } from '../rule.ts';
import { GUESTS } from './support/claims.ts';

const ASSIGNED = /^(id|\w+\.path_in_datastore|\w+\.file_format|\w+\.mac_address|smbios\.uuid)$/;

export const recomputedOnCreate: ProviderRule = {
  id: 'bpg/recomputed-on-create',
  summary: 'The replacement of a guest gets its computed values anew.',
  provider: 'bpg',
  types: GUESTS,
  actions: ['replace'],
  checkPlan(change, report) {
    const lines = change.lines.filter(
      (line) => line.unknown && !change.verdictOf(line) && ASSIGNED.test(fieldOf(line.path)),
    );
    report.noise({
      lines,
      message:
        'Proxmox VE assigns these values when it creates the new guest. They are not the cause of the replacement.',
      help: 'Look at the line that forces the replacement.',
    });
  },
};
