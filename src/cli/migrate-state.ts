import { migrateState } from '../api/index.ts';
import { defineCommand } from './command.ts';
import { singleString, withMigrationOptions } from './migration-options.ts';

export const migrateStateCommand = defineCommand({
  usage: 'migrate-state [state]',
  summary: 'Rewrite state for a new provider schema',
  options: (parser) =>
    withMigrationOptions(parser)
      .positional('state', {
        type: 'string',
        default: '.',
        describe: 'A state file, a Pulumi stack export, or a root module whose backend holds the state',
      })
      .option('config-dir', { ...singleString, describe: 'The HCL that the state must agree with' })
      .option('out', { ...singleString, conflicts: 'write', describe: 'Write the result to this file instead' })
      .example('$0 migrate-state terraform.tfstate --to telmate', 'Preview the change')
      .example('$0 migrate-state stack.json --to proxmoxve@8.3.0', 'Preview the change of a Pulumi stack export')
      .example(
        '$0 migrate-state . --to telmate --from-api --write',
        'Make the state fit HCL that you migrated by hand',
      ),
  async run(options) {
    const { runMigration } = await import('./run-migration.ts');
    return runMigration(migrateState, options);
  },
});
