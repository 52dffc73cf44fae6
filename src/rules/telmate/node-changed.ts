import { has, TELMATE } from '../../providers/telmate/releases.ts';
import type { Line } from '../../terraform/changed-line.ts';
import type { ProviderChange } from '../change.ts';
import { idleLines } from '../lines.ts';
import { TELMATE_VMS, type PlanReporter, type ProviderRule } from '../rule.ts';

function checkWithoutMigration(change: ProviderChange, lines: readonly Line[], report: PlanReporter): void {
  const fixedIn = TELMATE.tracksNode.from;
  const help = `Migrate the VM in Proxmox VE first, or use ${fixedIn} or later.`;
  const cause = 'This release never migrates a VM. It only sends its requests to the new node';
  if (change.prediction.outcome.refusal?.reason === 'wrong-node')
    return report.hazard({ lines, message: `${cause}, which does not have the VM. The apply fails.`, help, fixedIn });
  report.noise({ lines: idleLines(change, 'target_node'), message: `${cause}.`, help, fixedIn });
  if (!change.facts?.node) report.caveat('If the VM is not on the new target_node already, the apply fails.');
}

export const nodeChanged: ProviderRule = {
  id: 'telmate/node-changed',
  summary: 'An update moves a VM to another node, often back from where HA put it.',
  ...TELMATE_VMS,
  actions: ['update'],
  attributes: ['target_node', 'target_nodes'],
  checkPlan(change, report) {
    const named = change.linesAt('target_node');
    if (has(change.release, 'cannotMigrate') && named.length > 0) return checkWithoutMigration(change, named, report);
    report.real({
      lines: [...named, ...change.linesAt('target_nodes')].filter((line) => !change.prediction.idle.has(line)),
      message: 'Applying migrates the VM to another node, with its local disks.',
      help: `If HA or an administrator moved it, list every allowed node in target_nodes, in place of target_node (from ${TELMATE.tracksNode.from}), or ignore target_node.`,
    });
  },
};
