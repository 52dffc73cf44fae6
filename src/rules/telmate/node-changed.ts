import { CANNOT_MIGRATE, isIn } from '../../providers/telmate/behaviour.ts';
import { textIn, VM_TYPE } from '../../providers/telmate/values.ts';
import type { Line, ProviderChange } from '../change.ts';
import type { PlanReporter, ProviderRule } from '../rule.ts';
import { idleLines, updateOf } from './model/update.ts';

function checkWithoutMigration(change: ProviderChange, lines: readonly Line[], report: PlanReporter): void {
  const [actual, wanted] = [change.facts?.node, textIn(change.after.target_node)];
  const help = 'Migrate the VM in Proxmox VE first, or use 3.0.1-rc7 or later.';
  const cause = 'This release never migrates a VM. It only sends its requests to the new node';
  if (actual && wanted && actual !== wanted) {
    report.hazard({ lines, message: `${cause}, which does not have the VM. The apply fails.`, help });
    return report.impact('fail');
  }
  report.noise({ lines: idleLines(change, ['target_node']), message: `${cause}.`, help });
  if (!actual) report.caveat('If the VM is not on the new target_node already, the apply fails.');
}

export const nodeChanged: ProviderRule = {
  id: 'telmate/node-changed',
  summary: 'An update moves a VM to another node, often back from where HA put it.',
  provider: 'telmate',
  types: [VM_TYPE],
  actions: ['update'],
  attributes: ['target_node', 'target_nodes'],
  checkPlan(change, report) {
    const named = change.linesAt('target_node');
    if (isIn(change.release, CANNOT_MIGRATE) && named.length > 0) return checkWithoutMigration(change, named, report);
    report.real({
      lines: [...named, ...change.linesAt('target_nodes')].filter((line) => !updateOf(change).idle.has(line)),
      message: 'Applying migrates the VM to another node, with its local disks.',
      help: 'If HA or an administrator moved it, list every allowed node in target_nodes (from 3.0.1-rc7), or ignore target_node.',
    });
  },
};
