import { upgrade } from '../api/index.ts';
import { defineCommand } from './command.ts';
import { withMigrationOptions } from './migration-options.ts';
import { progressOnTerminal } from './print.ts';

export const upgradeCommand = defineCommand({
  usage: 'upgrade [dir]',
  summary: 'Migrate state and HCL as one, after a verification plan in a scratch copy',
  options: (parser) =>
    withMigrationOptions(parser)
      .positional('dir', { type: 'string', default: '.', describe: 'The root module' })
      .option('verify', {
        type: 'boolean',
        default: true,
        describe: 'Run a verification plan first. --no-verify skips that',
      })
      .example('$0 upgrade --to telmate --from-api', 'Preview and verify the upgrade to 3.x')
      .example('$0 upgrade --to bpg --guest-configs pve --write', 'Move to the bpg provider'),
  async run(options) {
    const { runMigration } = await import('./run-migration.ts');
    return runMigration(upgrade, { ...options, dirs: [options.dir], onProgress: await progressOnTerminal() });
  },
});
