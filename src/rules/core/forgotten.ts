import type { CoreRule } from '../rule.ts';

export const forgotten: CoreRule = {
  id: 'core/forgotten',
  summary: 'A resource leaves state and is not destroyed.',
  actions: ['forget'],
  checkPlan(_change, report) {
    report.real({
      message: 'It is removed from state. It goes on existing, and nothing manages it.',
      help: 'Import it wherever it is to be managed next. A block that declares it again would create a second one.',
    });
  },
};
