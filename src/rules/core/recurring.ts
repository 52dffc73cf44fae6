import type { Line } from '../../terraform/changed-line.ts';
import type { Change } from '../change.ts';
import { pathsOf } from '../lines.ts';
import { say } from '../phrase.ts';
import { adviceForReturned } from '../recurrence.ts';
import type { Claim, CoreRule } from '../rule.ts';

/** src/lint/policy reports it, once the verdicts of the lines are known. */
export const recurring: CoreRule = {
  id: 'core/recurring',
  summary: 'A line is back after the previous plan was applied.',
  needsPlan: true,
};

/** With no lines, it is about an update that shows no difference. */
export function recurringClaim(change: Change, lines: readonly Line[], verdict: 'noise' | 'real'): Claim {
  const what = lines.length > 0 ? `this change to ${pathsOf(change, lines)}` : 'this update';
  const message = say`The previous {plan} had ${what} too, and it is back after the {apply}.`;
  if (verdict === 'noise') return { lines, message, ...adviceForReturned(change, lines) };
  return {
    lines,
    message: say`${message} The provider does not store it as written, or something else changes it each time.`,
    help: lines.some(({ unknown }) => unknown)
      ? say`Look for an input that changes with every run. If there is none, report it to the provider.`
      : say`Another {apply} will not end it. Find out what changes it back. If the old value is right, write that.`,
  };
}
