import type { Options } from 'yargs';
import { migrateConfig, migrateState, upgrade } from '../api/index.ts';
import type { MigrationOptions } from '../api/options.ts';
import type { MigrationReport } from '../migrate/engine/report.ts';
import { NEWEST_PULUMI_VERSION } from '../providers/pulumi/releases.ts';
import { targetVersions } from '../providers/releases.ts';
import { painter, wantsColour } from '../report/colour.ts';
import type { Wording } from '../report/migration-text.ts';
import { jsonForLog } from '../report/printable.ts';
import { defineCommand, type ExitCode } from './command.ts';
import { folders, guestFactsOptions, repeatedString, singleString, textOrJson, variableOptions } from './options.ts';
import { printAsIs, progress, warn } from './print.ts';

export const migrationOptions = {
  to: {
    ...singleString,
    describe: `The target: telmate, bpg, or a release such as telmate@${targetVersions('telmate')[1]}`,
  },
  recipe: { ...singleString, describe: 'In place of --to: the file of your own migration, for any provider' },
  write: { type: 'boolean', describe: 'Write the result in place, after a backup. Without it, this is a preview' },
  format: textOrJson,
  'show-state': { type: 'boolean', describe: 'In a preview, show each value that changes in the state' },
  template: {
    ...repeatedString,
    describe: "With --to bpg: a template's id, as NAME=ID, where the guest facts lack it",
  },
  only: { ...repeatedString, describe: 'With --to bpg: move only this resource block or module call' },
  'short-names': {
    type: 'boolean',
    describe: "With --to bpg: give resources bpg's short type names, where they have one",
  },
  ...guestFactsOptions,
  ...variableOptions,
} as const satisfies Record<string, Options>;

export const verifyOption = {
  type: 'boolean',
  default: true,
  describe: 'Run a verification plan first. --no-verify skips that',
} as const;

const moduleOption = {
  ...repeatedString,
  describe: 'A checkout of a git or registry module, as SOURCE=DIR. migrate-config edits it, and upgrade pins to it',
} as const;

export async function runMigration<Given extends Omit<MigrationOptions, 'to'> & { format?: string }>(
  migrate: (options: Given) => Promise<MigrationReport>,
  options: Given,
  wording?: Wording,
): Promise<ExitCode> {
  const isJson = options.format === 'json';
  let diff: string[] = [];
  const report = await migrate({ ...options, onWarning: warn, onDiff: isJson ? undefined : (lines) => (diff = lines) });
  const { formatMigration } = await import('../report/migration-text.ts');
  const paint = painter(wantsColour(process.env, process.stdout.isTTY));
  printAsIs(isJson ? jsonForLog(report) : formatMigration(report, diff, paint, wording));
  return report.blockers.length > 0 ? 1 : 0;
}

export const migrateStateCommand = defineCommand({
  usage: 'migrate-state [state]',
  summary: 'Rewrite state for a new provider schema',
  options: (parser) =>
    parser
      .options(migrationOptions)
      .positional('state', {
        type: 'string',
        default: '.',
        describe: 'A state file, a Pulumi stack export, or a root module whose backend holds the state',
      })
      .option('config-dir', { ...singleString, describe: 'The HCL that the state must agree with' })
      .option('out', { ...singleString, conflicts: 'write', describe: 'Write the result to this file instead' })
      .example('$0 migrate-state terraform.tfstate --to telmate', 'Preview the change')
      .example(
        `$0 migrate-state stack.json --to proxmoxve@${NEWEST_PULUMI_VERSION}`,
        'Preview the change of a Pulumi stack export',
      )
      .example(
        '$0 migrate-state . --to telmate --from-api --write',
        'Make the state fit HCL that you migrated by hand',
      ),
  run: (options) => runMigration(migrateState, options),
});

export const migrateConfigCommand = defineCommand({
  usage: 'migrate-config [dirs..]',
  summary: 'Rewrite the HCL of root modules and their local modules for a new provider schema',
  options: (parser) =>
    parser
      .options(migrationOptions)
      .positional('dirs', { ...folders, describe: 'Root modules, modules with no state, or folders above them' })
      .option('module', moduleOption)
      .hide('show-state')
      .example('$0 migrate-config modules/vm --to telmate', "Preview the change of a module's syntax"),
  run: (options) => runMigration(migrateConfig, options),
});

export const upgradeCommand = defineCommand({
  usage: 'upgrade [dirs..]',
  summary: 'Migrate state and HCL as one, after a verification plan in a scratch copy',
  options: (parser) =>
    parser
      .options(migrationOptions)
      .positional('dirs', { ...folders, describe: 'Root modules, Terragrunt units, or folders above them' })
      .option('module', moduleOption)
      .option('verify', verifyOption)
      .example('$0 upgrade --to telmate --from-api', 'Preview and verify the upgrade to 3.x')
      .example('$0 upgrade prod dev --to telmate --from-api --write', 'Upgrade two roots as one transaction')
      .example('$0 upgrade --to bpg --guest-configs pve --write', 'Move to the bpg provider')
      .example('$0 upgrade --recipe rename.jsonc', 'Preview and verify your own migration'),
  run: async (options) => runMigration(upgrade, { ...options, onProgress: await progress(options.format) }),
});
