import type { DiagnosedError, Diagnosis } from '../diagnose/diagnosis.ts';
import type { Stage } from '../diagnose/logged-error.ts';
import { listOf } from '../rules/wording.ts';
import { painter, type Paint } from './colour.ts';
import { printable } from './printable.ts';

const RUNS: Record<Diagnosis['tool'], Partial<Record<Stage, string>> & { any: string }> = {
  terraform: {
    any: 'a run',
    init: 'an init',
    validate: 'a validation',
    plan: 'a plan',
    apply: 'an apply',
    destroy: 'a destroy',
  },
  pulumi: { any: 'a Pulumi run', plan: 'a Pulumi preview', apply: 'a Pulumi update', destroy: 'a Pulumi destroy' },
};

const field = (label: string, text: string | null | undefined): string[] =>
  text ? [`  ${`${label}:`.padEnd(7)}${printable(text)}`] : [];

function section(error: DiagnosedError, paint: Paint): string[] {
  const { severity, message, addresses, unit, location, release, byRelease } = error;
  const place = [unit && `unit ${unit}`, listOf(addresses), location && `${location.file}:${location.line}`, release];
  const title = severity === 'error' ? paint('red', 'Error:') : paint('yellow', 'Warning:');
  return [
    '',
    `${title} ${paint('bold', printable(message))}`,
    ...field('Where', place.filter(Boolean).join(', ')),
    ...field('Cause', error.cause ?? 'tfpx does not know this error.'),
    ...field('Left', error.left.text),
    ...field('Fix', error.fix),
    ...byRelease.map(({ releases, cause, fix }) => `  On ${releases}: ${cause} ${fix}`),
    ...field('See', error.report),
  ];
}

export function formatDiagnosis(diagnosis: Diagnosis, name: string, colour = false): string {
  const { tool, stage, errors, summary } = diagnosis;
  const run = (stage && RUNS[tool][stage]) ?? RUNS[tool].any;
  const total = summary.known + summary.unknown;
  const notes = [
    summary.unknown > 0 && total > 1 && `tfpx knows ${summary.known} of these ${total} errors.`,
    errors.some(({ byRelease }) => byRelease.length > 0) &&
      'The release is not known. Name it with --provider SOURCE@VERSION, or give --config-dir.',
  ].filter((note) => note !== false);
  return [
    `${printable(name)} is the log of ${run} ${total > 0 ? 'that failed' : 'with warnings, and shows no error'}.`,
    ...errors.flatMap((error) => section(error, painter(colour))),
    ...(notes.length > 0 ? ['', ...notes] : []),
  ].join('\n');
}
