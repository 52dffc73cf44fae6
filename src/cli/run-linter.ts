import { existsSync, statSync } from 'node:fs';
import type { LintOptions } from '../api/options.ts';
import { noteInput } from '../files/read.ts';
import { repositoryPaths } from '../files/repository.ts';
import { fails, type Report } from '../lint/report.ts';
import type { Run } from '../report/entries.ts';
import type { ExitCode } from './command.ts';
import { checkOutputs, parseOutputs, writeOutputs } from './outputs.ts';
import { warn } from './print.ts';
import type { ReportOptions } from './report-options.ts';

/** The report's files are checked first, since `lint` may edit others. */
export async function runLinter<Options extends ReportOptions & LintOptions>(
  command: Run['command'],
  lint: (options: Options) => Promise<Report>,
  options: Options,
): Promise<ExitCode> {
  const { config, failOn } = options;
  const outputs = parseOutputs(options.format);
  if (config !== undefined && existsSync(config)) noteInput(statSync(config, { bigint: true }));
  checkOutputs(outputs);

  const run: Run = { command, failOn, repositoryPath: repositoryPaths(process.cwd()), anchor: '' };
  const report = await lint({ ...options, onWarning: warn, onAnchor: (file) => (run.anchor = file) });
  await writeOutputs(outputs, report, run);
  return fails(report, failOn) ? 1 : 0;
}
