import type { ArgumentsCamelCase, Argv, CommandModule } from 'yargs';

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

export function defineCommand<Options>(command: Command<Options>): CommandModule<object, Options> {
  return {
    command: command.usage,
    describe: command.summary,
    builder: command.options,
    async handler(options) {
      process.exitCode = await command.run(options);
    },
  };
}
