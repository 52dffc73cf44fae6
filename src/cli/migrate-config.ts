import { migrateConfig } from '../api/index.ts';
import { defineCommand } from './command.ts';
import { withMigrationOptions } from './migration-options.ts';

export const migrateConfigCommand = defineCommand({
  usage: 'migrate-config [dir]',
  summary: 'Rewrite the HCL of a root module and its local modules for a new provider schema',
  options: (parser) =>
    withMigrationOptions(parser)
      .positional('dir', { type: 'string', default: '.', describe: 'A root module, or a module with no state' })
      .example('$0 migrate-config modules/vm --to telmate', "Preview the change of a module's syntax"),
  async run(options) {
    const { runMigration } = await import('./run-migration.ts');
    return runMigration(migrateConfig, { ...options, dirs: [options.dir] });
  },
});
