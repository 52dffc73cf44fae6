import type { MigrationReport, Remark } from '../migrate/engine/report.ts';
import { listOf } from '../rules/wording.ts';
import { groupBy } from '../util/group.ts';
import type { Paint, Style } from './colour.ts';
import { driftSections } from './drift-text.ts';
import { leading, printable } from './printable.ts';

const SCRIPT_HEADING = 'These commands as one script. Read it, run it, collect new guest facts, and migrate again:';

const DIFF_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };

function diffLine(line: string, paint: Paint): string {
  const [style, text] = [DIFF_STYLES[line.charAt(0)], leading(line.replaceAll('\t', '    ').replace(/\r$/, ''))];
  return style ? paint(style, text) : text;
}

/** Tabs and carriage returns stay, so that `git apply` takes the whole report. */
function patchSection({ source, patch }: { source: string; patch: string }, paint: Paint): string[] {
  const lines = patch.replace(/\n$/, '').split('\n');
  const heading = paint('bold', printable(`The patch for ${source}:`));
  return [heading, '', ...lines.map((line) => line.replace(/[^\t\r]+|\r(?!$)/g, leading))];
}

/** What is said of many guests alike is said once. */
function remarkSections(remarks: Remark[], label: string, paint: Paint): string[][] {
  const alike = groupBy(remarks, ({ message, help, location }) => JSON.stringify([message, help, location]));
  return [...alike.values()].map((group) => {
    const [{ rule, message, help, location }] = group as [Remark];
    const subject = listOf(
      [...new Set(group.flatMap(({ root, address }) => [root, address].filter(Boolean).join(': ') || []))],
      3,
    );
    const place = [location && `${location.file}:${location.line}`, rule].filter(Boolean).join('  ');
    const heading = [label, subject && paint('bold', printable(subject)), paint('dim', printable(place))];
    return [heading.filter(Boolean).join('  '), ...[...message.split('\n'), help].map((line) => `  ${leading(line)}`)];
  });
}

/** How a command words a run that was not blocked. */
export type Wording = (report: MigrationReport) => Record<'unchanged' | 'ready' | 'written', string>;

const migrating: Wording = ({ from, to, files, resources }) => {
  const route = from && from !== to ? `from ${from} to ${to}` : `to ${to}`;
  const restarts = resources.filter(({ firstUpdateRestarts }) => firstUpdateRestarts).length;
  const work = `${resources.length} ${resources.length === 1 ? 'resource' : 'resources'} ${route}, in ${listOf(files, 5)}`;
  const warning = restarts > 0 ? ` The first update will restart ${restarts} of them.` : '';
  return {
    unchanged: `Nothing to change for ${to}.`,
    ready: `Ready to migrate ${work}. Nothing was written.${warning}`,
    written: `Migrated ${work}.${warning}`,
  };
};

function outcome(report: MigrationReport, wording: Wording): string {
  const { status, blockers } = report;
  if (status !== 'blocked') return wording(report)[status];
  return `Blocked by ${blockers.length} ${blockers.length === 1 ? 'problem' : 'problems'}. Nothing was written.`;
}

/** The report for people: the diff of a preview, then notes, warnings and blockers, the outcome, and the next commands. */
export function formatMigration(report: MigrationReport, diff: string[], paint: Paint, wording = migrating): string {
  const notes = groupBy(report.status === 'blocked' ? [] : report.notes, ({ warning = false }) => warning);
  const sections = [
    diff.map((line) => diffLine(line, paint)),
    ...driftSections(report, paint),
    ...remarkSections(notes.get(false) ?? [], paint('cyan', 'NOTE'), paint),
    ...remarkSections(notes.get(true) ?? [], paint('yellow', 'WARNING'), paint),
    ...remarkSections(report.blockers, paint('red', 'BLOCKED'), paint),
    ...(report.patches ?? []).map((patch) => patchSection(patch, paint)),
    report.script ? [paint('bold', SCRIPT_HEADING), '', ...report.script.trimEnd().split('\n').map(leading)] : [],
    [paint('bold', printable(outcome(report, wording)))],
    report.next.length > 0 ? ['Next:', ...report.next.map((command) => `  ${printable(command)}`)] : [],
  ];
  return `${sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
