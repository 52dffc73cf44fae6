import { either, say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

export const forgotten: CoreRule = {
  id: 'core/forgotten',
  summary: 'A resource leaves state and is not destroyed.',
  actions: ['forget', 'create'],
  checkPlan({ action, resource }, report) {
    if (action === 'forget') {
      report.real({
        message: 'It is removed from state. It goes on existing, and nothing manages it.',
        help: say`Import it wherever it is to be managed next. ${either('A block that declares it', 'retainOnDelete keeps it, and declaring it')} again would create a second one.`,
      });
    } else if (resource.forgetsOld) {
      report.real({
        message: 'It is replaced under destroy = false: the old one goes on existing, and nothing manages it.',
        help: 'Import the old one wherever it is to be managed next, or remove it by hand.',
      });
    }
  },
};
