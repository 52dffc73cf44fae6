import type { Options } from 'yargs';

/** For `parser.options(variableOptions)`. */
export const variableOptions = {
  var: { type: 'string', array: true, nargs: 1, describe: 'A value for an input variable, as NAME=VALUE' },
  'var-file': { type: 'string', array: true, nargs: 1, describe: 'A file of values for input variables' },
} as const satisfies Record<string, Options>;
