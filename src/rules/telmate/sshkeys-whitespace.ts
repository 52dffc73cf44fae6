import { VM_TYPE } from '../../providers/telmate/device-fields.ts';
import { has } from '../../providers/telmate/releases.ts';
import { respelledLines } from '../lines.ts';
import type { ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

export const sshkeysWhitespace: ProviderRule = {
  id: 'telmate/sshkeys-whitespace',
  summary: 'SSH keys differ only in whitespace.',
  provider: 'telmate',
  types: [VM_TYPE],
  attributes: ['sshkeys'],
  checkPlan(change, report) {
    report.noise({
      lines: respelledLines(change, 'sshkeys'),
      message: 'The keys are the same, and only the whitespace around them differs.',
      help: 'Write one key a line with no indentation: use <<- for a heredoc, and trimspace() on a file.',
    });
  },
  checkConfig(resource, report) {
    const keys = requestOfBlock(resource).text('sshkeys') ?? '';
    const hasBlankLine = keys.split('\n').some((line) => line !== '' && line.trim() === '');
    if (!hasBlankLine || !has(resource.release, 'rejectsBlankKeyLines')) return;
    report.hazard({
      path: ['sshkeys'],
      message: 'sshkeys has a line of only whitespace, which this release rejects as a bad key.',
      help: 'Use <<- for the heredoc, or 3.0.1-rc8 or later.',
    });
  },
};
