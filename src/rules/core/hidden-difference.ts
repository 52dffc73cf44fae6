import type { CoreRule } from '../rule.ts';
import { pathsOf } from './destruction.ts';

export const hiddenDifference: CoreRule = {
  id: 'core/hidden-difference',
  summary: 'Plan text hides what a verdict needs.',
  checkPlan(change, report) {
    if (!change.resource.hidden) return;
    const lines = change.lines.filter((line) => line.inexact);
    const hidden = lines.some(({ path }) => path.length === 0)
      ? 'part of this resource'
      : `how ${pathsOf(change, lines)} changes`;
    report.real({
      lines,
      message: `The text does not show ${hidden}, so it counts as a real change.`,
      help: 'For an exact verdict, lint the output of: terraform show -json PLANFILE',
    });
  },
};
