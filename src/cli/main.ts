import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../util/errors.ts';
import { completionCommand } from './completion.ts';
import { explainCommand } from './explain.ts';
import { lintConfigCommand } from './lint-config.ts';
import { lintPlanCommand } from './lint-plan.ts';
import { migrateConfigCommand } from './migrate-config.ts';
import { migrateStateCommand } from './migrate-state.ts';
import { restoreCommand } from './restore.ts';
import { rulesCommand } from './rules.ts';
import { upgradeCommand } from './upgrade.ts';

const parser = yargs(process.argv.slice(2))
  .scriptName('tfpx')
  .command(lintPlanCommand)
  .command(lintConfigCommand)
  .command(migrateStateCommand)
  .command(migrateConfigCommand)
  .command(upgradeCommand)
  .command(restoreCommand)
  .command(rulesCommand)
  .command(explainCommand)
  .command(completionCommand)
  .demandCommand(1, 'Name a command.')
  .recommendCommands()
  .strict()
  .version(manifest.version)
  .locale('en')
  .wrap(Math.min(process.stdout.columns || Infinity, 120))
  .exitProcess(false)
  .fail((message: string | null, error: Error | undefined) => {
    throw !message && error ? error : new InputError(`${message}\nRun tfpx --help for usage.`);
  });

// A reader that has left, as `head` does, is no failure. The command still ends by itself, and so cleans up.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 2;
  });
}

async function main(): Promise<void> {
  try {
    await parser.parseAsync();
  } catch (error) {
    // Node would exit with 1, which means "findings". A bug keeps its stack.
    console.error(error instanceof InputError ? `tfpx: ${error.message}` : error);
    process.exitCode = 2;
  }
}

void main();
