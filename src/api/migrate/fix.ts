import { selectedWorkspace } from '../../hcl/configuration.ts';
import type { MigrationReport, Remark } from '../../migrate/engine/report.ts';
import type { Workspace } from '../../migrate/engine/instances.ts';
import { runImportBlocks } from '../../migrate/fix/drift/import-blocks.ts';
import { refreshOutputs } from '../../migrate/fix/outputs.ts';
import { type Fix, fixAll } from '../../migrate/fix/fix.ts';
import { FIX_ROUTES } from '../../migrate/fix/route.ts';
import { InputError } from '../../util/errors.ts';
import type { FixOptions } from '../options.ts';
import { addFacts, type LoadedMigration, reloadIn, workspacesIn } from './load.ts';
import { migrateWithModules } from './modules/migrate.ts';
import { flagsToWrite, pathArgument, shellWords } from './next-commands.ts';
import type { Root } from './root.ts';
import { type Job, runJob } from './run.ts';
import { verifyFix } from './verify-fix.ts';

/** An `import` block acts in the workspace that is selected. */
function runImports(roots: Root[], workspaces: Workspace[]): Remark[] {
  return roots.flatMap(({ dir, states }) => {
    const selected = selectedWorkspace(dir);
    const workspace = workspaces.find(({ root, name }) => root === dir && (states.length === 0 || name === selected));
    if (workspace) workspace.name = selected;
    return workspace ? runImportBlocks(workspace) : [];
  });
}

/** `fixes` gets what was worked out. */
function loadFix(roots: Root[], options: FixOptions, fixes: Fix[]): Promise<LoadedMigration> {
  return migrateWithModules('both', undefined, async (reading) => {
    const workspaces = await workspacesIn(roots, reading);
    const blockers = options.drift ? runImports(roots, workspaces) : [];
    if (blockers.length > 0 && !workspaces.some(({ state }) => state))
      throw new InputError(blockers.map(({ address, message, help }) => `${address}: ${message} ${help}`).join('\n'));
    await addFacts(workspaces, FIX_ROUTES, options);
    const fixed = fixAll(
      workspaces,
      options,
      (dir, args) => roots.find((root) => root.dir === dir)?.command(args) ?? args,
    );
    fixes.push(fixed);
    fixed.migration.blockers.push(...blockers);
    await refreshOutputs(workspaces, fixed.migration, reloadIn(roots, reading));
    const units = roots.flatMap(({ unit }) => unit ?? []);
    if (units.length > 0) (await import('./unit-edits.ts')).finishUnits(units, fixed.migration, 'both');
    return fixed;
  });
}

function fixCommand(paths: readonly string[], options: FixOptions): string {
  return shellWords([
    ...['tfpx', 'fix', ...paths.map(pathArgument)],
    ...(options.drift ? ['--drift'] : []),
    ...flagsToWrite(options),
  ]);
}

export async function runFix(paths: readonly string[], options: FixOptions): Promise<MigrationReport> {
  if (options.drift && !options.fromApi && options.guestConfigs === undefined)
    throw new InputError(
      '--drift needs guest facts, since only they tell what was changed in Proxmox. Pass --from-api or --guest-configs.',
    );
  const fixes: Fix[] = [];
  const job: Job = {
    keeps: 'both',
    plansAll: true,
    beginsState: true,
    load: (roots) => loadFix(roots, options, fixes),
    verify: (loaded, root) => verifyFix(loaded, root, options, fixes.at(-1) ?? { guests: [], taken: new Map() }),
    waysOut: (_, all) => (all ? [fixCommand(all, options)] : []),
    next: (_, status, initFlags) => [
      ...(status === 'ready' ? [fixCommand(paths, options)] : []),
      ...(status === 'unchanged' ? [] : [...initFlags.keys()].map((root) => shellWords(root.command(['plan'])))),
    ],
  };
  const report = await runJob(job, paths, options);
  const { taken, ignored = [] } = fixes.at(-1) ?? {};
  const drift = [...(taken?.values() ?? [])].flatMap(({ values }) => values);
  return { ...report, ...(options.drift && { drift }), ignored };
}
