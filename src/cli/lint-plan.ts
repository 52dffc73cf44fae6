import { FAIL_LEVELS } from '../lint/report.ts';
import { defineCommand } from './command.ts';

export const lintPlanCommand = defineCommand({
  usage: 'lint-plan [plans..]',
  summary: 'Tell false diffs from real changes and hazards in a plan',
  options: (parser) =>
    parser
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
      .option('format', { choices: ['text', 'json'] as const, default: 'text' as const })
      .option('fail-on', { choices: FAIL_LEVELS, default: 'hazard' as const }),
  async run(options) {
    const { lintPlanFiles } = await import('./lint-plan-files.ts');
    const { fails } = await import('../lint/report.ts');
    const report = await lintPlanFiles(options);
    const { formatText } = await import('../report/text.ts');
    const { wantsColour } = await import('../report/colour.ts');
    const { jsonForLog } = await import('../report/printable.ts');
    const colour = wantsColour(process.env, process.stdout.isTTY);
    process.stdout.write(options.format === 'json' ? jsonForLog(report) : formatText(report, colour));
    return fails(report, options.failOn) ? 1 : 0;
  },
});
