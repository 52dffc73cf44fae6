import type { Argv, InferredOptionTypes, Options } from 'yargs';
import { guestFactsOptions } from './guest-facts-options.ts';
import { variableOptions } from './variable-options.ts';

const lastOf = <Value>(given: Value | Value[]): Value => (Array.isArray(given) ? (given.at(-1) as Value) : given);

/** For an option that takes one value: given twice, the later one counts. */
export const singleString = { type: 'string', requiresArg: true, coerce: lastOf<string> } as const satisfies Options;

const migrationOptions = {
  to: {
    ...singleString,
    demandOption: true,
    describe: 'The target: telmate, bpg, or a release such as telmate@3.0.1-rc6',
  },
  write: { type: 'boolean', describe: 'Write the result in place, after a backup. Without it, this is a preview' },
  format: { ...singleString, choices: ['text', 'json'], default: 'text', describe: 'The form of the report' },
  template: { type: 'string', array: true, nargs: 1, describe: 'The id of a template that is gone, as NAME=ID' },
  'short-names': {
    type: 'boolean',
    describe: "With --to bpg: give resources bpg's short type names, where they have one",
  },
  ...guestFactsOptions,
  ...variableOptions,
} as const satisfies Record<string, Options>;

export function withMigrationOptions(parser: Argv): Argv<InferredOptionTypes<typeof migrationOptions>> {
  return parser.options(migrationOptions);
}
