import type { MigrationReport } from '../../migrate/engine/report.ts';
import type { Workspace } from '../../migrate/engine/instances.ts';
import { fixAll } from '../../migrate/fix/fix.ts';
import { FIX_ROUTES } from '../../migrate/fix/route.ts';
import type { Settled } from '../../migrate/fix/settle.ts';
import type { FixOptions } from '../options.ts';
import { addFacts, type LoadedMigration, workspacesOf } from './load.ts';
import { migrateWithModules } from './modules/migrate.ts';
import { flagsToWrite, shellWords } from './next-commands.ts';
import type { Root } from './root.ts';
import { type Job, runJob } from './run.ts';
import { verifyFix } from './verify-fix.ts';

/** `guests` gets what was worked out for each. */
function loadFix(roots: Root[], options: FixOptions, guests: Settled[]): Promise<LoadedMigration> {
  return migrateWithModules('both', undefined, async (reading) => {
    const workspaces: Workspace[] = [];
    for (const root of roots) workspaces.push(...(await workspacesOf(root, reading)));
    await addFacts(workspaces, FIX_ROUTES, options);
    const fixed = fixAll(
      workspaces,
      options,
      (dir, args) => roots.find((root) => root.dir === dir)?.command(args) ?? args,
    );
    guests.push(...fixed.guests);
    const units = roots.flatMap(({ unit }) => unit ?? []);
    if (units.length > 0) (await import('./unit-edits.ts')).finishUnits(units, fixed.migration, 'both');
    return fixed;
  });
}

function fixCommand(paths: readonly string[], options: FixOptions): string {
  return shellWords([
    ...['tfpx', 'fix', ...paths.map((path) => (path.startsWith('-') ? `./${path}` : path))],
    ...(options.drift ? ['--drift'] : []),
    ...flagsToWrite(options),
  ]);
}

export function runFix(paths: readonly string[], options: FixOptions): Promise<MigrationReport> {
  const guests: Settled[] = [];
  const job: Job = {
    keeps: 'both',
    plansAll: true,
    load: (roots) => loadFix(roots, options, guests),
    verify: (loaded, root) => verifyFix(loaded, root, options, guests),
    waysOut: (_, all) => (all ? [fixCommand(all, options)] : []),
    next: (_, status, initFlags) => [
      ...(status === 'ready' ? [fixCommand(paths, options)] : []),
      ...(status === 'unchanged' ? [] : [...initFlags.keys()].map((root) => shellWords(root.command(['plan'])))),
    ],
  };
  return runJob(job, paths, options);
}
