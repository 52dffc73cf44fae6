import type { Report } from '../lint/report.ts';
import { describe, entriesOf, labelOf, type Run } from './entries.ts';
import { fingerprinter } from './fingerprint.ts';
import { jsonForLog, printable } from './printable.ts';

const SEVERITIES = { error: 'critical', warning: 'minor', note: 'info' };

/** GitLab's Code Quality report: https://docs.gitlab.com/ci/testing/code_quality/ */
export function formatGitlab(report: Report, run: Run): string {
  const fingerprintOf = fingerprinter(run);
  const issues = entriesOf(report, run).map((entry) => ({
    description: printable(`${labelOf(entry.finding)}: ${describe(entry)}`),
    check_name: entry.finding.rule,
    fingerprint: fingerprintOf(entry),
    severity: SEVERITIES[entry.level],
    location: { path: entry.file, lines: { begin: entry.line } },
  }));
  return jsonForLog(issues);
}
