import { BPG, has } from '../../providers/bpg/releases.ts';
import { firstWrapping } from '../../providers/pulumi/releases.ts';
import { blockIn } from '../../util/json.ts';
import type { ProviderChange } from '../change.ts';
import { BPG_VMS, type ProviderRule } from '../rule.ts';

const CAUSE = 'Pulumi fills in a cdrom with no file where the program has none.';
const PATH = ['cdrom', 0];

/** Text does not say what was filled in, so there any new drive without a file is taken for it. */
function isPhantom({ before, after, resource }: ProviderChange): boolean {
  const block = blockIn(after.cdrom);
  if (blockIn(before.cdrom) || block?.file_id !== '' || block.enabled === true) return false;
  return resource.defaulted?.includes('cdrom') ?? true;
}

export const phantomCdrom: ProviderRule = {
  id: 'pulumi/phantom-cdrom',
  summary: 'A preview adds a cdrom that the program does not have.',
  ...BPG_VMS,
  actions: ['create', 'update', 'replace'],
  attributes: ['cdrom'],
  stage: 'summary',
  checkPlan(change, report) {
    if (change.plan.form !== 'pulumi' || !isPhantom(change)) return;
    const lines = change.linesAt('cdrom');
    if (has(change.release, 'ignoresCdromEnabled')) {
      report.hazard({
        lines: change.action === 'create' ? undefined : lines,
        path: PATH,
        supersedes: ['bpg/host-cdrom'],
        message: `${CAUSE} This release takes that for the node's physical drive and attaches it, and Proxmox VE will not migrate a VM that has it.`,
        help: 'Write cdrom: { fileId: "none" } for an empty drive. ignoreChanges has no effect when a VM is created.',
      });
    } else if (lines.every((line) => change.verdictOf(line) === 'noise')) {
      report.noise({
        lines,
        path: PATH,
        supersedes: ['bpg/cdrom-disabled'],
        message: `${CAUSE} It is disabled, so no drive is made, and each preview adds it again.`,
        help: `Set ignoreChanges: ["cdrom"]. Before you move to ${firstWrapping(BPG.ignoresCdromEnabled.from)} or later, write cdrom: { fileId: "none" }.`,
      });
    }
  },
};
