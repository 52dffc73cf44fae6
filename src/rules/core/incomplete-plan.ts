import type { Plan } from '../../terraform/plan.ts';
import { say } from '../phrase.ts';
import type { Claim, CoreRule } from '../rule.ts';

const CLAIMS: Record<NonNullable<Plan['incomplete']>, Claim> = {
  errored: {
    message: say`Planning failed part-way. This {plan} holds only some of the changes, and cannot be applied.`,
    help: say`Fix the error that the {plan} command printed, and {plan} again.`,
  },
  targeted: {
    message: 'This plan is partial, as with -target: it leaves out changes that a whole plan would make.',
    help: 'Lint a whole plan. If you target on purpose, lower the level of this rule in the config file.',
  },
  deferred: {
    message: 'This plan is partial: it defers some changes to a later plan.',
    help: 'Lint that plan too, before it is applied. If you defer on purpose, lower the level of this rule in the config file.',
  },
  fragment: {
    message: say`This is only part of a {plan}. What is missing may hold a hazard.`,
    help: say`Lint the whole text, down to its summary line, or the {plan} as JSON.`,
  },
};

export const incompletePlan: CoreRule = {
  id: 'core/incomplete-plan',
  summary: 'A plan that failed, is targeted or is cut short cannot pass as clean.',
  checkWholePlan({ incomplete }, report) {
    if (incomplete) report.hazard(CLAIMS[incomplete]);
  },
};
