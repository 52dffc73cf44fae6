import { pathsOf } from '../lines.ts';
import { ASK_FOR_JSON } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';

const SECRET = {
  message: 'A secret changes. Pulumi shows neither side, so it counts as a real change.',
  help: 'Check that you mean to change it.',
};

export const hiddenDifference: CoreRule = {
  id: 'core/hidden-difference',
  summary: 'Plan text hides what a verdict needs.',
  checkPlan(change, report) {
    if (!change.resource.hidden) return;
    const lines = change.lines.filter((line) => line.inexact);
    const isSecret = lines.every(({ sensitive, path }) => sensitive && path.length > 0);
    if (isSecret && change.plan.form === 'pulumi') return report.real({ ...SECRET, lines });
    const hidden = lines.some(({ path }) => path.length === 0)
      ? 'part of this resource'
      : `how ${pathsOf(change, lines)} changes`;
    report.real({
      lines,
      message: `The text does not show ${hidden}, so it counts as a real change.`,
      help: ASK_FOR_JSON,
    });
  },
};
