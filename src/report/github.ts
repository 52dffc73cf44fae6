import type { Report } from '../lint/report.ts';
import { describe, entriesOf, type Entry, labelOf, type Run, summaryLine } from './entries.ts';
import { printable } from './printable.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

// The escapes are those of @actions/core. `printable` has already spelt out line breaks.
const escapeMessage = (text: string): string => printable(text).replaceAll('%', '%25');
const escapeProperty = (text: string): string => escapeMessage(text).replaceAll(':', '%3A').replaceAll(',', '%2C');

function annotation(entry: Entry): string {
  const { finding, file, line, column } = entry;
  const place = finding.location ? `file=${escapeProperty(file)},line=${line},col=${column},` : '';
  const title = escapeProperty(`${labelOf(finding)}: ${finding.rule}`);
  return `::${COMMANDS[entry.level]} ${place}title=${title}::${escapeMessage(describe(entry))}\n`;
}

/** Workflow commands that annotate the files. GitHub shows ten of each level, and keeps the rest in the log. */
export function formatGithub(report: Report, run: Run): string {
  return `${entriesOf(report, run).map(annotation).join('')}tfpx ${run.command}: ${summaryLine(report)}\n`;
}
