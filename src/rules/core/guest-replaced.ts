import type { CoreRule } from '../rule.ts';

export const guestReplaced: CoreRule = {
  id: 'core/guest-replaced',
  summary: 'A guest is destroyed with its disks and created again.',
  actions: ['replace'],
  runsLast: true,
  checkPlan(change, report) {
    if (!change.guestKind) return;
    const lines = change.lines.filter((line) => line.forcesReplacement);
    report.hazard({
      lines: lines.length > 0 ? lines : undefined,
      message: 'The guest is destroyed with its disks and created again.',
      help: 'Undo the change that forces it, or pass --allow with its address.',
    });
    report.impact('loss');
  },
};
