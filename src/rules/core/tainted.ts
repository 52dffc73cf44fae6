import { OWN_ADDRESS } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { reportDestruction } from './destruction.ts';

export const tainted: CoreRule = {
  id: 'core/tainted',
  summary: 'A resource is replaced because it is tainted, not because of the lines that the plan shows.',
  actions: ['replace'],
  checkPlan(change, report) {
    if (change.resource.reason !== 'replace_because_tainted') return;
    const forced = change.lines.some((line) => line.forcesReplacement);
    reportDestruction(change, report, {
      message:
        'It is tainted: an earlier apply failed part-way, or someone ran terraform taint.' +
        (forced ? '' : ' The lines in the plan are not the cause, so ignore_changes will not help.'),
      help: `If it is healthy, keep it with: terraform untaint ${OWN_ADDRESS}, then plan again.`,
    });
  },
};
