import type { MigrationReport } from '../migrate/report.ts';
import { painter, wantsColour } from '../report/colour.ts';
import { formatMigration } from '../report/migration-text.ts';
import { jsonForLog } from '../report/printable.ts';
import type { ExitCode } from './command.ts';
import { print } from './print.ts';

/** `preview` gives the lines of the diff, which only the text of a preview shows. */
export async function printMigration(
  report: MigrationReport,
  { format }: { format?: string },
  preview?: () => Promise<string[]>,
): Promise<ExitCode> {
  if (format === 'json') print(jsonForLog(report));
  else {
    const diff = report.status === 'ready' ? await preview?.() : undefined;
    print(formatMigration(report, diff ?? [], painter(wantsColour(process.env, process.stdout.isTTY))));
  }
  return report.status === 'blocked' ? 1 : 0;
}
