import { firstAfter, has } from '../../providers/telmate/releases.ts';
import { respelledLines } from '../lines.ts';
import { TELMATE_VMS, type ProviderRule } from '../rule.ts';
import { requestOfBlock } from './support/request.ts';

export const sshkeysWhitespace: ProviderRule = {
  id: 'telmate/sshkeys-whitespace',
  summary: 'SSH keys differ only in whitespace.',
  ...TELMATE_VMS,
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
      help: `Use <<- for the heredoc, or ${firstAfter('rejectsBlankKeyLines')} or later.`,
      fixedIn: firstAfter('rejectsBlankKeyLines'),
    });
  },
};
