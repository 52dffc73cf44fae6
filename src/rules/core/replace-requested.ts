import type { CoreRule } from '../rule.ts';
import { reportDestruction } from './destruction.ts';

export const replaceRequested: CoreRule = {
  id: 'core/replace-requested',
  summary: 'A resource is replaced because the plan was made with -replace.',
  actions: ['replace'],
  checkPlan(change, report) {
    if (change.resource.reason !== 'replace_by_request') return;
    reportDestruction(change, report, {
      message: 'The plan was made with -replace for this address.',
      help: 'To keep it, plan again without -replace, which TF_CLI_ARGS can also supply.',
    });
  },
};
