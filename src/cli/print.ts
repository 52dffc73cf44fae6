import { inspect } from 'node:util';
import { leading, printable } from '../report/printable.ts';
import { InputError } from '../util/errors.ts';
import { currentMasker, type Masker } from '../util/masker.ts';
import { isSecretName, MASK } from '../util/secrets.ts';

/** Only for the package's own text, and for a format that was written from masked data. */
export function printAsIs(text: string): void {
  process.stdout.write(text);
}

function forLog(text: string, masker: Masker): string {
  return masker.mask(text).replaceAll('\t', '    ').split(/\r?\n/).map(leading).join('\n');
}

export function print(text: string): void {
  printAsIs(forLog(text, currentMasker()));
}

/** One line on stderr. */
export function warn(message: string): void {
  process.stderr.write(`tfpx: ${printable(currentMasker().mask(message))}\n`);
}

/** A mistyped command ends before the HCL can tell which variables are sensitive, so no `NAME=VALUE` is echoed. */
function withoutAssignments(message: string, args: readonly string[]): string {
  return args.reduce((text, word, at) => {
    const [before, assignment] = [args[at - 1] ?? '', word.replace(/^--?var(-file)?=/, '')];
    if (assignment.startsWith('-') || /^--(format|template)$/.test(before)) return text;
    const [, name] = /^([\w-]+=)./s.exec(assignment) ?? [];
    if (name) return text.replaceAll(assignment, name + MASK);
    // As in `--var password hunter2`.
    return word && /^--?var$/.test(args[at - 2] ?? '') && /^[\w-]+=?$/.test(before) && isSecretName(before)
      ? text.replaceAll(word, MASK)
      : text;
  }, message);
}

/** What ended a run. A bug keeps its stack. */
export function printFailure(error: unknown, masker: Masker, args: readonly string[]): void {
  const message = error instanceof InputError ? `tfpx: ${error.message}` : inspect(error, { maxStringLength: null });
  process.stderr.write(`${forLog(withoutAssignments(message, args), masker)}\n`);
}

/** A reader that has left, as `head` does, is no failure. The command still ends by itself, and so cleans up. */
export function onOutputFailure(listener: () => void): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') listener();
    });
  }
}

type Progress = (step: string | undefined) => void;

/** A step that takes less is not worth a line in a log. */
const SLOW_STEP_MS = 5000;
const REMINDER_MS = 30_000;

/** For a pipe: names a step once it turns out slow, and again while it lasts. */
function progressInLog(): Progress {
  let timer: NodeJS.Timeout | undefined;
  return (step) => {
    clearTimeout(timer);
    const started = Date.now();
    const remind = (): void => {
      warn(`${step} (${Math.round((Date.now() - started) / 1000)} s so far)`);
      timer = setTimeout(remind, REMINDER_MS).unref();
    };
    if (step !== undefined) timer = setTimeout(remind, SLOW_STEP_MS).unref();
  };
}

/** Shows each step on stderr, until it gets `undefined`: beside a spinner on a terminal, and else as lines. */
export async function progress(format?: string): Promise<Progress | undefined> {
  // A program that reads JSON may have joined the two streams.
  if (!process.stderr.isTTY) return format === 'json' ? undefined : progressInLog();
  const { default: ora } = await import('ora');
  const spinner = ora({ stream: process.stderr, discardStdin: false });
  return (step) => {
    if (step === undefined) spinner.stop();
    else if (spinner.isSpinning) spinner.text = printable(step);
    else spinner.start(printable(step));
  };
}
