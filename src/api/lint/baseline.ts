import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { MEBIBYTE, readText } from '../../files/read.ts';
import { checkReportTarget } from '../../files/report-target.ts';
import { writeReport, writing } from '../../files/write.ts';
import { type Baseline, type BaselineEntry, formatBaseline, parseBaseline } from '../../lint/policy/baseline-file.ts';
import { applyBaseline, entriesFor } from '../../lint/policy/baseline.ts';
import type { Policy } from '../../lint/policy/policy.ts';
import type { Report } from '../../lint/report.ts';
import { incompletePlan } from '../../rules/core/incomplete-plan.ts';
import { InputError } from '../../util/errors.ts';
import type { LintOptions } from '../options.ts';

const MAX_BYTES = 64 * MEBIBYTE;

/** What a run has looked at. */
interface Coverage {
  runs: (rule: string) => boolean;
  files: readonly string[];
}

/** Applies a baseline to a report, after the config file. */
export type BaselineStep = (report: Report, policy: Policy, coverage: Coverage) => Report;

/** Reads the file before any work is done. An update replaces nothing but a baseline of the same command. */
export function openBaseline(path: string, command: string, { updateBaseline, onWarning }: LintOptions): BaselineStep {
  const read = (): Baseline => parseBaseline(path, readText(path, MAX_BYTES), command);
  const isNew = !existsSync(path);
  if (isNew && !updateBaseline)
    throw new InputError(`There is no baseline ${path}. To write it, add --update-baseline.`);
  if (isNew) writing(path, () => checkReportTarget(path));
  const earlier: Baseline = isNew ? { path, entries: [] } : read();

  return (report, policy, { runs, files }) => {
    const isWhole = !report.findings.some(({ rule }) => rule === incompletePlan.id);
    const placed = report.findings.flatMap(({ location }) => location?.file ?? []);
    const linted = new Set([...files, ...placed].map((file) => resolve(file)));
    // A pre-commit hook lints only the modules that changed.
    const isLeftOut = (file: string): boolean => !linted.has(file) && existsSync(file);
    const couldMatch = ({ rule, file }: BaselineEntry): boolean =>
      isWhole && runs(rule) && !(file && isLeftOut(resolve(dirname(path), file)));
    if (!updateBaseline) return applyBaseline(report, earlier, policy, couldMatch);
    if (!isWhole) throw new InputError(`${path} is not written: the plan is incomplete. Lint a whole one.`);
    const entries = [...entriesFor(report, path).values(), ...earlier.entries.filter((entry) => !couldMatch(entry))];
    writeReport(path, formatBaseline(command, entries));
    onWarning?.(`wrote ${path}, with ${entries.length} ${entries.length === 1 ? 'entry' : 'entries'}`);
    return applyBaseline(report, read(), policy, couldMatch);
  };
}
