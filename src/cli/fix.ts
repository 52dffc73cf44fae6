import { fix } from '../api/index.ts';
import { fixing } from '../report/fix-text.ts';
import { defineCommand } from './command.ts';
import { migrationOptions, runMigration, verifyOption } from './migrate.ts';
import { folders, guestFactsOptions, variableOptions } from './options.ts';
import { progress } from './print.ts';

const { write, format, 'show-state': showState } = migrationOptions;

export const fixCommand = defineCommand({
  usage: 'fix [dirs..]',
  summary: 'End false diffs on the release that is locked, and leave your own edits in the plan',
  options: (parser) =>
    parser
      .positional('dirs', { ...folders, describe: 'Root modules, Terragrunt units, or folders above them' })
      .options({ write, format, 'show-state': showState, ...guestFactsOptions, ...variableOptions })
      .option('drift', { type: 'boolean', describe: 'Also take into the HCL what was changed in Proxmox' })
      .option('verify', verifyOption)
      .example('$0 fix --from-api', 'Preview and verify the edits')
      .example('$0 fix prod dev --from-api --write', 'Fix two roots as one transaction'),
  run: async (options) => runMigration(fix, { ...options, onProgress: await progress(options.format) }, fixing),
});
