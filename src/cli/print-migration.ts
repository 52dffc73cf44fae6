import type { MigrationReport } from '../migrate/engine/report.ts';
import { painter, wantsColour } from '../report/colour.ts';
import { maskReport } from '../report/masked.ts';
import { formatMigration } from '../report/migration-text.ts';
import { jsonForLog } from '../report/printable.ts';
import { currentMasker } from '../util/masker.ts';
import type { ExitCode } from './command.ts';
import { printAsIs } from './print.ts';

/** `preview` gives the masked lines of the diff, which only the text of a preview shows. */
export async function printMigration(
  unmasked: MigrationReport,
  { format }: { format?: string },
  preview?: () => Promise<string[]>,
): Promise<ExitCode> {
  const report = maskReport(unmasked, currentMasker());
  if (format === 'json') printAsIs(jsonForLog(report));
  else {
    const diff = report.status === 'ready' ? await preview?.() : undefined;
    printAsIs(formatMigration(report, diff ?? [], painter(wantsColour(process.env, process.stdout.isTTY))));
  }
  return report.status === 'blocked' ? 1 : 0;
}
