import type { Options } from 'yargs';
import { CONFIG_FILE } from '../api/options.ts';

/** yargs makes a list of an option that is given twice. The last one counts, as when a wrapper sets a default. */
export const last = <Value extends string>(value: Value | Value[]): Value => [value].flat().at(-1) as Value;

export const singleString = { type: 'string', requiresArg: true, coerce: last<string> } as const satisfies Options;

/** Each use takes one word, so that the next may be a file. */
export const repeatedString = { type: 'string', array: true, nargs: 1 } as const satisfies Options;

export const textOrJson = {
  ...singleString,
  choices: ['text', 'json'],
  default: 'text',
  describe: 'The form of the report',
} as const satisfies Options;

export const folders = { type: 'string', array: true, default: ['.'] as string[] } as const satisfies Options;

export const guestFactsOptions = {
  'guest-configs': {
    type: 'string',
    requiresArg: true,
    conflicts: 'from-api',
    describe: 'A folder of <vmid>.conf files: the output of qm config and pct config, or a copy of /etc/pve/nodes',
  },
  'from-api': {
    type: 'boolean',
    describe: "Read the guests from the Proxmox API, with the provider's own settings",
  },
} as const satisfies Record<string, Options>;

export const variableOptions = {
  var: { ...repeatedString, describe: 'A value for an input variable, as NAME=VALUE' },
  'var-file': { ...repeatedString, describe: 'A file of values for input variables' },
} as const satisfies Record<string, Options>;

export const configOptions = {
  config: { ...singleString, describe: 'The config file', defaultDescription: `the nearest ${CONFIG_FILE}` },
  plugins: { type: 'boolean', describe: "Run the config file's plugins, which are code. --no-plugins skips them" },
} as const satisfies Record<string, Options>;
