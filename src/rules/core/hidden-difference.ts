import { pathsOf } from '../lines.ts';
import { ASK_FOR_JSON } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { listOf } from '../wording.ts';

const SECRET = {
  message: 'A secret changes. Pulumi shows neither side, so it counts as a real change.',
  help: 'Check that you mean to change it.',
};

const MISSING = 'Lines of this resource are missing from the text.';

export const hiddenDifference: CoreRule = {
  id: 'core/hidden-difference',
  summary: 'Plan text hides what a verdict needs.',
  checkPlan(change, report) {
    const { hidden, trimmed, type, otherTypes } = change.resource;
    if (!hidden) return;
    if (otherTypes) {
      const doubt =
        otherTypes.length > 0 ? ` They also fit ${listOf(otherTypes)}: paste the resource's first line too.` : '';
      report.caveat(`The text names no resource. Going by its attributes, it was judged as a ${type}.${doubt}`);
    }
    if (trimmed) report.impact('change');
    if (trimmed === 'cut') report.caveat(`${MISSING} Only those that are shown were judged.`);
    if (trimmed === 'elided')
      report.real({ message: `${MISSING} Dots stand for them, so it counts as a real change.`, help: ASK_FOR_JSON });
    const lines = change.lines.filter((line) => line.inexact);
    const isSecret = lines.every(({ sensitive, path }) => sensitive && path.length > 0);
    if (isSecret && change.plan.form === 'pulumi') return report.real({ ...SECRET, lines });
    const missing = lines.some(({ path }) => path.length === 0)
      ? 'part of this resource'
      : `how ${pathsOf(change, lines)} changes`;
    report.real({
      lines,
      message: `The text does not show ${missing}, so it counts as a real change.`,
      help: ASK_FOR_JSON,
    });
  },
};
