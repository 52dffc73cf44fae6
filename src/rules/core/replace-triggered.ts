import type { CoreRule } from '../rule.ts';
import { reportDestruction } from './destruction.ts';

export const replaceTriggered: CoreRule = {
  id: 'core/replace-triggered',
  summary: 'A resource is replaced because something in its replace_triggered_by changes.',
  actions: ['replace'],
  checkPlan(change, report) {
    if (change.resource.reason !== 'replace_by_triggers') return;
    reportDestruction(change, report, {
      message: 'Something that its replace_triggered_by names changes in this plan.',
      help: 'To keep it, undo that change, or take the entry out of replace_triggered_by.',
    });
  },
};
