import type { CoreRule } from '../rule.ts';
import { reportBookkeeping } from './bookkeeping.ts';

export const moved: CoreRule = {
  id: 'core/moved',
  summary: 'A resource gets a new address in state.',
  actions: ['no-op', 'update', 'replace'],
  stage: 'summary',
  checkPlan(change, report) {
    const { previousAddress } = change.resource;
    if (previousAddress === undefined || previousAddress === change.resource.address) return;
    reportBookkeeping(change, report, {
      message: `It moves here from ${previousAddress}. The move itself changes only state.`,
      help: 'Keep the moved block until every workspace has applied it.',
    });
  },
};
