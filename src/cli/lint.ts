import type { Options } from 'yargs';
import { lintConfig, lintPlan } from '../api/index.ts';
import { FAIL_LEVELS, type FailLevel } from '../lint/report.ts';
import { targetVersions } from '../providers/releases.ts';
import { FORMATS } from '../report/formats.ts';
import { defineCommand } from './command.ts';
import { configOptions, guestFactsOptions, last, repeatedString, singleString, variableOptions } from './options.ts';

const reportOptions = {
  format: {
    ...repeatedString,
    describe: `NAME for stdout, or NAME=FILE. Repeat it for several: ${FORMATS.join(', ')}`,
    defaultDescription: 'text',
  },
  'fail-on': {
    choices: FAIL_LEVELS,
    default: 'hazard',
    requiresArg: true,
    coerce: last<FailLevel>,
    describe: 'What makes the exit code 1. restart includes hazard, and noise includes both',
  },
  ...configOptions,
  baseline: { ...singleString, describe: 'A file of the noise that is accepted' },
  'update-baseline': { type: 'boolean', describe: "Write this run's noise to the --baseline file" },
} as const satisfies Record<string, Options>;

export const lintPlanCommand = defineCommand({
  usage: 'lint-plan [plans..]',
  summary: 'Tell false diffs from real changes and hazards in a plan',
  options: (parser) =>
    parser
      .options(reportOptions)
      .positional('plans', {
        type: 'string',
        array: true,
        describe: "Plans in any form, or Terragrunt's folders of them. With none, or -, reads stdin",
      })
      .option('config-dir', {
        type: 'string',
        requiresArg: true,
        describe: "The root module [default: the plan's folder]",
      })
      .option('provider', { ...repeatedString, describe: 'The release that made the plan, as SOURCE@VERSION' })
      .option('allow', {
        ...repeatedString,
        describe: 'Let the intended destroy, or other harm, of this exact address pass',
      })
      .option('previous', {
        ...repeatedString,
        describe: 'The plan that was applied last, to name the lines that are back',
      })
      .options(guestFactsOptions)
      .options(variableOptions)
      .example('$0 lint-plan plan.json', 'Lint the output of terraform show -json')
      .example("$0 lint-plan plan.json --allow 'proxmox_lxc.old[0]'", 'Destroy one guest on purpose')
      .example('$0 lint-plan tfplan --format sarif=tfpx.sarif', 'Also write a SARIF file'),
  run: async (options) => (await import('./run-linter.ts')).runLinter('lint-plan', lintPlan, options),
});

export const lintConfigCommand = defineCommand({
  usage: 'lint-config [paths..]',
  summary: 'Find false diffs and hazards in HCL, without a plan',
  options: (parser) =>
    parser
      .options(reportOptions)
      .positional('paths', {
        type: 'string',
        array: true,
        describe: 'Folders to search for modules, or files of modules',
        defaultDescription: 'the working folder',
      })
      .option('provider', { ...repeatedString, describe: 'The release to check against, as SOURCE@VERSION' })
      .options(variableOptions)
      .option('trust-units', {
        type: 'boolean',
        describe: 'Also render Terragrunt units that run commands, read state or download',
      })
      .option('fix', { type: 'boolean', describe: 'Make the edits that cannot change a guest' })
      .example('$0 lint-config', 'Lint every module in and below the working folder')
      .example('$0 lint-config vms.tf --fix', "Fix what is safe to fix in that file's module")
      .example(
        `$0 lint-config --provider bpg/proxmox@${targetVersions('bpg')[0]}`,
        'See what a newer release makes of the HCL',
      ),
  run: async (options) => (await import('./run-linter.ts')).runLinter('lint-config', lintConfig, options),
});
