import { isIn } from '../../providers/telmate/behaviour.ts';
import { VM_TYPE } from '../../providers/telmate/values.ts';
import type { ProviderRule } from '../rule.ts';
import { requestOfBlock } from './model/request.ts';
import { idleLines, updateOf } from './model/update.ts';

export const sshkeysWhitespace: ProviderRule = {
  id: 'telmate/sshkeys-whitespace',
  summary: 'SSH keys differ only in whitespace.',
  provider: 'telmate',
  types: [VM_TYPE],
  attributes: ['sshkeys'],
  checkPlan(change, report) {
    const { unsent } = updateOf(change);
    report.noise({
      lines: idleLines(change, ['sshkeys']).filter((line) => !unsent.has(line)),
      message: 'The keys are the same, and only the whitespace around them differs.',
      help: 'Write one key a line with no indentation: use <<- for a heredoc, and trimspace() on a file.',
    });
  },
  checkConfig(resource, report) {
    const keys = requestOfBlock(resource).text('sshkeys') ?? '';
    const hasBlankLine = keys.split('\n').some((line) => line !== '' && line.trim() === '');
    if (!hasBlankLine || !isIn(resource.release, { from: '3.0.1-rc7', upTo: '3.0.1-rc7' })) return;
    report.hazard({
      path: ['sshkeys'],
      message: 'sshkeys has a line of only whitespace, which this release rejects as a bad key.',
      help: 'Use <<- for the heredoc, or 3.0.1-rc8 or later.',
    });
  },
};
