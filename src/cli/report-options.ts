import type { Argv } from 'yargs';
import { CONFIG_FILE } from '../api/options.ts';
import { FAIL_LEVELS, type FailLevel } from '../lint/report.ts';

export const FORMATS = ['text', 'json', 'sarif', 'github', 'gitlab', 'junit', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];

export interface ReportOptions {
  format?: string[];
  failOn: FailLevel;
  config?: string;
}

/** yargs makes a list of an option that is given twice. The last one counts, as when a wrapper sets a default. */
const last = <Value extends string>(value: Value | Value[]): Value => [value].flat().at(-1) as Value;

/** The options that both linters take. */
export function withReportOptions<Options>(
  parser: Argv<Options>,
): Argv<Options & Omit<ReportOptions, 'failOn'> & { 'fail-on': FailLevel }> {
  return parser
    .option('format', {
      type: 'string',
      array: true,
      nargs: 1,
      describe: `NAME for stdout, or NAME=FILE. Repeat it for several: ${FORMATS.join(', ')}`,
      defaultDescription: 'text',
    })
    .option('fail-on', {
      choices: FAIL_LEVELS,
      default: 'hazard',
      requiresArg: true,
      coerce: last<FailLevel>,
      describe: 'What makes the exit code 1. Each level includes those before it',
    })
    .option('config', {
      type: 'string',
      requiresArg: true,
      coerce: last<string>,
      describe: 'The config file',
      defaultDescription: `the nearest ${CONFIG_FILE}`,
    });
}
