import type { ArgumentsCamelCase, Argv, CommandModule } from 'yargs';
import { refuseDroppedFlag } from './arguments.ts';

/** 0: nothing at the failing level. 1: findings, or a blocked migration. 2: no verdict. */
export type ExitCode = 0 | 1 | 2;

export interface Command<Options> {
  /** In yargs' notation: `explain <rule>`. */
  usage: string;
  summary: string;
  options: (parser: Argv) => Argv<Options>;
  /** Imports what it needs when it runs, so that other commands do not pay for it. */
  run: (options: ArgumentsCamelCase<Options>) => Promise<ExitCode>;
}

interface YargsInternals {
  getInternalMethods(): { getUsageInstance(): { cacheHelpMessage: () => void } };
}

/** yargs lays out the help on every run, to show it if the command fails. tfpx never does, and has no option to say so. */
function withoutEagerHelp(parser: Argv): Argv {
  (parser as unknown as YargsInternals).getInternalMethods().getUsageInstance().cacheHelpMessage = () => undefined;
  return parser;
}

export function defineCommand<Options>(command: Command<Options>): CommandModule<object, Options> {
  return {
    command: command.usage,
    describe: command.summary,
    builder: (parser) => command.options(withoutEagerHelp(parser)),
    async handler(options) {
      refuseDroppedFlag(command.usage, options, process.argv);
      // A plugin that awaits what never comes ends the process here, with no verdict.
      process.exitCode = 2;
      process.exitCode = await command.run(options);
    },
  };
}
