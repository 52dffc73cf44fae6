import { resolve } from 'node:path';
import { checkReportTarget } from '../files/report-target.ts';
import { writeReport, writing } from '../files/write.ts';
import type { Report } from '../lint/report.ts';
import { wantsColour } from '../report/colour.ts';
import type { Run } from '../report/entries.ts';
import { jsonForLog } from '../report/printable.ts';
import { InputError } from '../util/errors.ts';
import { didYouMean } from '../util/suggest.ts';
import { type Format, FORMATS } from './report-options.ts';
import { printAsIs } from './print.ts';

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
export function parseOutputs(values: readonly string[] = []): Output[] {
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

async function render({ format, file }: Output, report: Report, run: Run): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('../report/text.ts')).formatText(
        report,
        !file && wantsColour(process.env, process.stdout.isTTY),
      );
    case 'json':
      return jsonForLog(report);
    case 'sarif':
      return (await import('../report/sarif.ts')).formatSarif(report, run);
    case 'github':
      return (await import('../report/github.ts')).formatGithub(report, run);
    case 'gitlab':
      return (await import('../report/gitlab.ts')).formatGitlab(report, run);
    case 'junit':
      return (await import('../report/junit.ts')).formatJunit(report, run);
    case 'markdown':
      return (await import('../report/markdown.ts')).formatMarkdown(report, run);
  }
}

/** Refuses all reports if one would replace a file that must stay. */
export function checkOutputs(outputs: readonly Output[]): void {
  for (const { file } of outputs) if (file) writing(file, () => checkReportTarget(file));
}

export async function writeOutputs(outputs: readonly Output[], report: Report, run: Run): Promise<void> {
  checkOutputs(outputs);
  for (const output of outputs) {
    const text = await render(output, report, run);
    if (output.file) writeReport(output.file, text);
    else printAsIs(text);
  }
  const stepSummary = process.env.GITHUB_STEP_SUMMARY;
  if (stepSummary && outputs.some(({ format }) => format === 'github')) {
    const { formatMarkdown } = await import('../report/markdown.ts');
    writeReport(stepSummary, `${formatMarkdown(report, run, STEP_SUMMARY_BYTES)}\n`, 'append');
  }
}
