import { dirname, join } from 'node:path';
import { diagnoseErrors } from '../diagnose/diagnose.ts';
import type { Diagnosis } from '../diagnose/diagnosis.ts';
import { readErrors, type OwnedError } from '../diagnose/read-log.ts';
import { decodeText, readBytes } from '../files/read.ts';
import { locateError } from '../lint/inputs/error-place.ts';
import { FailedRun } from '../lint/inputs/failed-plan.ts';
import { parseProvider, pinnedRelease } from '../lint/releases.ts';
import { formatDiagnosis } from '../report/diagnosis-text.ts';
import { splitByUnit } from '../terraform/terragrunt/log.ts';
import { InputError } from '../util/errors.ts';
import { checkPaths, loadPlanContext } from './lint/plan-context.ts';
import { readStdin, rootModuleOf, STDIN } from './lint/read-plans.ts';
import type { DiagnoseOptions } from './options.ts';

/** Explains the errors of the log at `path`, with what their root modules add. */
async function explainErrors(errors: OwnedError[], path: string, options: DiagnoseOptions): Promise<Diagnosis> {
  const named = options.provider?.map(parseProvider) ?? [];
  const folderOf = (unit?: string): string => rootModuleOf({ unit }, options.configDir ?? dirname(path));
  const contexts = new Map<string | undefined, Awaited<ReturnType<typeof loadPlanContext>>>();
  for (const { unit, tool } of errors) {
    if (contexts.has(unit) || tool === 'pulumi') continue;
    contexts.set(unit, await loadPlanContext({ form: 'text' }, folderOf(unit), options));
  }
  return diagnoseErrors(errors, {
    // The log tells which release ran, and the lock file only which would run now.
    releaseOf: (provider, { unit, versions }) =>
      pinnedRelease(provider, { ...contexts.get(unit), named: [...named, ...versions] }),
    locate(error, paths) {
      const { location, unit } = error;
      const logged =
        location && options.configDir ? { ...location, file: join(folderOf(unit), location.file) } : location;
      return locateError(error, paths, contexts.get(unit) ?? {}) ?? logged;
    },
  });
}

/** If `error` refuses the log of a failed run, one whose message explains that run. */
export async function withDiagnosis(error: InputError, path: string, options: DiagnoseOptions): Promise<InputError> {
  if (!(error instanceof FailedRun)) return error;
  const diagnosis = await explainErrors(error.errors, path, options);
  return diagnosis.errors.length > 0 ? new InputError(formatDiagnosis(diagnosis, error.input)) : error;
}

export async function diagnoseLog(options: DiagnoseOptions): Promise<Diagnosis> {
  const { log = STDIN } = options;
  checkPaths(options);
  const name = log === STDIN ? 'stdin' : log;
  const bytes =
    log === STDIN ? await readStdin('Name a log, or pipe one in: tfpx diagnose < apply.log') : readBytes(log);
  const diagnosis = await explainErrors(readErrors(splitByUnit(decodeText(bytes), name)), log, options);
  if (diagnosis.errors.length > 0) return diagnosis;
  throw new InputError(
    `${name} shows no error. Errors go to stderr, so save both streams, as with: 2>&1 | tee run.log`,
  );
}
