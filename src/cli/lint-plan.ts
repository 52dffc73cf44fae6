import { lintPlan } from '../api/index.ts';
import { defineCommand } from './command.ts';
import { guestFactsOptions } from './guest-facts-options.ts';
import { withReportOptions } from './report-options.ts';
import { variableOptions } from './variable-options.ts';

export const lintPlanCommand = defineCommand({
  usage: 'lint-plan [plans..]',
  summary: 'Tell false diffs from real changes and hazards in a plan',
  options: (parser) =>
    withReportOptions(parser)
      .positional('plans', { type: 'string', array: true, describe: 'Plan files. With none, or -, reads stdin' })
      .option('config-dir', {
        type: 'string',
        requiresArg: true,
        describe: "The root module [default: the plan's folder]",
      })
      .option('provider', {
        type: 'string',
        array: true,
        nargs: 1,
        describe: 'The release that made the plan, as SOURCE@VERSION',
      })
      .option('allow', {
        type: 'string',
        array: true,
        nargs: 1,
        describe: 'Let the intended destroy, or other harm, of this exact address pass',
      })
      .options(guestFactsOptions)
      .options(variableOptions)
      .example('$0 lint-plan plan.json', 'Lint the output of terraform show -json')
      .example("$0 lint-plan plan.json --allow 'proxmox_lxc.old[0]'", 'Destroy one guest on purpose')
      .example('$0 lint-plan tfplan --format sarif=tfpx.sarif', 'Also write a SARIF file'),
  run: async (options) => (await import('./run-linter.ts')).runLinter('lint-plan', lintPlan, options),
});
