import type { MigrationOptions } from '../api/options.ts';
import type { MigrationReport } from '../migrate/engine/report.ts';
import { painter, wantsColour } from '../report/colour.ts';
import { formatMigration } from '../report/migration-text.ts';
import { jsonForLog } from '../report/printable.ts';
import type { ExitCode } from './command.ts';
import { printAsIs, warn } from './print.ts';

export async function runMigration<Options extends MigrationOptions & { format?: string }>(
  migrate: (options: Options) => Promise<MigrationReport>,
  options: Options,
): Promise<ExitCode> {
  const isJson = options.format === 'json';
  let diff: string[] = [];
  const report = await migrate({ ...options, onWarning: warn, onDiff: isJson ? undefined : (lines) => (diff = lines) });
  const paint = painter(wantsColour(process.env, process.stdout.isTTY));
  printAsIs(isJson ? jsonForLog(report) : formatMigration(report, diff, paint));
  return report.status === 'blocked' ? 1 : 0;
}
