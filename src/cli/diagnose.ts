import { diagnose } from '../api/index.ts';
import { knowsAll } from '../diagnose/diagnosis.ts';
import { wantsColour } from '../report/colour.ts';
import { jsonForLog } from '../report/printable.ts';
import { defineCommand } from './command.ts';
import { repeatedString, singleString, textOrJson, variableOptions } from './options.ts';
import { printAsIs, warn } from './print.ts';

export const diagnoseCommand = defineCommand({
  usage: 'diagnose [log]',
  summary: 'Explain a failed run: the cause, what it left behind, and the fix',
  options: (parser) =>
    parser
      .positional('log', { type: 'string', describe: 'The output of the run. With none, or -, reads stdin' })
      .option('format', textOrJson)
      .option('config-dir', { ...singleString, describe: "The root module [default: the log's folder]" })
      .option('provider', { ...repeatedString, describe: 'The release that ran, as SOURCE@VERSION' })
      .options(variableOptions)
      .example('$0 diagnose apply.log', 'Explain the errors in a saved log')
      .example('pulumi up --yes 2>&1 | $0 diagnose', 'Explain them straight from the run'),
  async run(options) {
    const { log = '-' } = options;
    const diagnosis = await diagnose({ ...options, log, onWarning: warn });
    if (options.format === 'json') printAsIs(jsonForLog(diagnosis));
    else {
      const { formatDiagnosis } = await import('../report/diagnosis-text.ts');
      const colour = wantsColour(process.env, process.stdout.isTTY);
      printAsIs(`${formatDiagnosis(diagnosis, log === '-' ? 'stdin' : log, colour)}\n`);
    }
    return knowsAll(diagnosis) ? 0 : 1;
  },
});
