import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { LintOptions } from '../api/options.ts';
import { noteInput } from '../files/read.ts';
import { checkReportTarget } from '../files/report-target.ts';
import { repositoryPaths } from '../files/repository.ts';
import { writeReport, writing } from '../files/write.ts';
import { type FailLevel, fails, type Report } from '../lint/report.ts';
import { wantsColour } from '../report/colour.ts';
import type { Run } from '../report/entries.ts';
import { type Format, FORMATS, WRITERS } from '../report/formats.ts';
import { InputError } from '../util/errors.ts';
import { didYouMean } from '../util/suggest.ts';
import type { ExitCode } from './command.ts';
import { printAsIs, warn } from './print.ts';

interface Output {
  format: Format;
  /** Unset for stdout. */
  file?: string;
}

/** GitHub drops a step's summary of more than 1 MiB. Half of it leaves room for what else the step writes. */
const STEP_SUMMARY_BYTES = 2 ** 19;

function parseOutput(text: string): Output {
  const [name = '', file] = text.split(/=(.*)/s);
  const format = FORMATS.find((known) => known === name.toLowerCase());
  if (!format) {
    const hint = didYouMean(name, FORMATS) || ` The formats are ${FORMATS.join(', ')}.`;
    throw new InputError(`There is no format ${JSON.stringify(name)}.${hint}`);
  }
  if (file === '') throw new InputError(`--format ${format}= needs a file name after the equals sign.`);
  return file === undefined || file === '-' ? { format } : { format, file: resolve(file) };
}

/** Reads the values of `--format`. If none of them is for stdout, the text report goes there. */
function parseOutputs(values: readonly string[] = []): Output[] {
  const outputs = [...new Map(values.map(parseOutput).map((output) => [JSON.stringify(output), output])).values()];
  const isForLog = ({ format }: Output): boolean => format === 'text' || format === 'github';
  for (const output of outputs) {
    const rival = outputs.find((other) => other !== output && other.file === output.file);
    if (!rival || (!output.file && isForLog(output) && isForLog(rival))) continue;
    throw new InputError(
      `${output.format} and ${rival.format} would both go to ${output.file ?? 'stdout'}. ` +
        `Give one a file of its own: --format ${rival.format}=FILE`,
    );
  }
  return outputs.some(({ file }) => !file) ? outputs : [{ format: 'text' }, ...outputs];
}

/** Refuses all reports if one would replace a file that must stay. */
function checkOutputs(outputs: readonly Output[]): void {
  for (const { file } of outputs) if (file) writing(file, () => checkReportTarget(file));
}

async function writeOutputs(outputs: readonly Output[], report: Report, run: Run): Promise<void> {
  checkOutputs(outputs);
  for (const { format, file } of outputs) {
    const text = await WRITERS[format](report, run, !file && wantsColour(process.env, process.stdout.isTTY));
    if (file) writeReport(file, text);
    else printAsIs(text);
  }
  const stepSummary = process.env.GITHUB_STEP_SUMMARY;
  if (stepSummary && outputs.some(({ format }) => format === 'github')) {
    const { formatMarkdown } = await import('../report/markdown.ts');
    writeReport(stepSummary, `${formatMarkdown(report, run, STEP_SUMMARY_BYTES)}\n`, 'append');
  }
}

/** The report's files are checked first, since `lint` may edit others. */
export async function runLinter<Options extends LintOptions & { format?: string[]; failOn: FailLevel }>(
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
