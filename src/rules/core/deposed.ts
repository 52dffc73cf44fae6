import type { CoreRule } from '../rule.ts';
import { reportDestruction } from './destruction.ts';

export const deposed: CoreRule = {
  id: 'core/deposed',
  summary: 'An object left over from an unfinished replacement is destroyed.',
  actions: ['delete'],
  checkPlan(change, report) {
    if (!change.resource.deposed) return;
    const vmid = change.vmid('before');
    reportDestruction(change, report, {
      message: `This is the old object${vmid === undefined ? '' : `, guest ${vmid},`} of a create_before_destroy replacement that did not finish (deposed as ${change.resource.deposed}).`,
      help: 'Check that its successor works, and that nothing is needed from the old one.',
    });
  },
};
