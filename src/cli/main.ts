import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../util/errors.ts';
import { Masker, withMasker } from '../util/masker.ts';
import { takeOverProcess } from '../util/own-process.ts';
import { adoptCommand } from './adopt.ts';
import { restoreArguments, shielded, unshielded } from './arguments.ts';
import { completionCommand } from './completion.ts';
import { diagnoseCommand } from './diagnose.ts';
import { fixCommand } from './fix.ts';
import { lintConfigCommand, lintPlanCommand } from './lint.ts';
import { migrateConfigCommand, migrateStateCommand, upgradeCommand } from './migrate.ts';
import { onOutputFailure, printFailure } from './print.ts';
import { restoreCommand } from './restore.ts';
import { explainCommand, rulesCommand } from './rules.ts';

const args = process.argv.slice(2);
const parser = yargs(shielded(args))
  .scriptName('tfpx')
  .middleware(restoreArguments, true)
  .command(lintPlanCommand)
  .command(lintConfigCommand)
  .command(diagnoseCommand)
  .command(fixCommand)
  .command(adoptCommand)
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
    throw !message && error ? error : new InputError(`${unshielded(String(message))}\nRun tfpx --help for usage.`);
  });

const masker = new Masker();
for (const [, name = '', value] of args.map((word) => /^(?:--?var=)?([\w-]+)=(.*)/s.exec(word) ?? [])) {
  masker.addNamed({ [name]: value });
}

/** Node would exit with 1, which means "findings". */
function fail(error: unknown): void {
  printFailure(error, masker, args);
  process.exitCode = 2;
}

takeOverProcess();
onOutputFailure(() => (process.exitCode = 2));
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

withMasker(masker, async () => parser.parseAsync()).catch(fail);
