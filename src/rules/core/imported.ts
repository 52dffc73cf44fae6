import { either, say } from '../phrase.ts';
import type { CoreRule } from '../rule.ts';
import { reportBookkeeping } from './bookkeeping.ts';
import { reportDestruction } from './destruction.ts';

export const imported: CoreRule = {
  id: 'core/imported',
  summary: 'An existing object is taken into state, and may be changed or replaced at once.',
  actions: ['no-op', 'update', 'replace'],
  stage: 'summary',
  checkPlan(change, report) {
    if (!change.resource.importing) return;
    if (change.action === 'replace') {
      return reportDestruction(change, report, {
        message: say`It is imported and replaced in one step: the {configuration} does not match what the import read.`,
        help: 'Remove or ignore what forces the replacement. An import cannot read create-only settings such as clone.',
      });
    }
    reportBookkeeping(change, report, {
      message:
        change.action === 'update'
          ? say`It is imported, and then updated wherever the {configuration} or a default differs from it.`
          : 'It is imported as it is. Only state changes.',
      help: say`An import is safest with no changed line. Remove the import ${either('block once it is applied', 'option once it is done')}.`,
    });
  },
};
