import { say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

export const unknownAction: CoreRule = {
  id: 'core/unknown-action',
  summary: 'The plan does something to a resource that tfpx does not know.',
  actions: ['other'],
  checkPlan(_change, report) {
    report.hazard({
      message: say`The {plan} has an action for it that tfpx does not know, so applying may destroy it.`,
      help: say`Upgrade tfpx, or read that part of the {plan} yourself. If you mean it, pass --allow with {this address}.`,
    });
  },
};
