import { blockIn, blocksIn } from '../../util/json.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const MESSAGE =
  'Pulumi gives every disk a speed of zeros. Proxmox VE stores no such limit, so each preview adds it again. ' +
  'It still counts as a change of the disks.';

export const phantomSpeed: ProviderRule = {
  id: 'pulumi/phantom-speed',
  summary: 'Every preview adds a speed of zeros to each disk.',
  ...BPG_VMS,
  attributes: ['disk'],
  stage: 'summary',
  checkPlan(change, report) {
    if (change.plan.form !== 'pulumi') return;
    const phantoms = blocksIn(change.before.disk).flatMap((disk, index) => {
      const lines = change.linesAt('disk', index, 'speed');
      const isZeros = lines.every((line) => line.after === 0 && change.verdictOf(line) === 'noise');
      return lines.length > 0 && isZeros && !blockIn(disk.speed) ? { index, lines } : [];
    });
    const entries = phantoms.map(({ index }) => `"disks[${index}].speed"`).join(', ');
    report.noise({
      lines: phantoms.flatMap(({ lines }) => lines),
      supersedes: ['bpg/speed-zeros'],
      message: MESSAGE,
      help: `Set ignoreChanges: [${entries}]. Name each disk, since "disks[*].speed" does not work, and take an entry out before you set a limit.`,
    });
  },
};
