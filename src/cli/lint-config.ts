import { lintConfig } from '../api/index.ts';
import { defineCommand } from './command.ts';
import { withReportOptions } from './report-options.ts';
import { variableOptions } from './variable-options.ts';

export const lintConfigCommand = defineCommand({
  usage: 'lint-config [paths..]',
  summary: 'Find false diffs and hazards in HCL, without a plan',
  options: (parser) =>
    withReportOptions(parser)
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Folders to search for modules, or files of modules',
        defaultDescription: 'the working folder',
      })
      .option('provider', {
        type: 'string',
        array: true,
        nargs: 1,
        describe: 'The release to check against, as SOURCE@VERSION',
      })
      .options(variableOptions)
      .option('fix', { type: 'boolean', describe: 'Make the edits that cannot change a guest' })
      .example('$0 lint-config', 'Lint every module in and below the working folder')
      .example('$0 lint-config vms.tf --fix', "Mend what is safe to mend in that file's module")
      .example('$0 lint-config --provider bpg/proxmox@0.111.1', 'See what a newer release makes of the HCL'),
  run: async (options) => (await import('./run-linter.ts')).runLinter('lint-config', lintConfig, options),
});
