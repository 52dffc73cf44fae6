import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { commit } from '../files/commit.ts';
import { recover } from '../files/restore.ts';
import { writePrivateCopy } from '../files/write.ts';
import { type MigrationReport, type Remark, remarkOf } from '../migrate/report.ts';
import type { Request } from '../migrate/survey.ts';
import { parseTarget, refusalOf } from '../migrate/targets.ts';
import { formatRelease } from '../proxmox/releases.ts';
import { printable } from '../report/printable.ts';
import { type OpenedStates, openStates } from '../terraform/backend/open-states.ts';
import { InputError } from '../util/errors.ts';
import type { ExitCode } from './command.ts';
import { type Estate, migrateEstate } from './load-estate.ts';
import type { MigrationOptions } from './migration-options.ts';
import { nextCommands } from './next-commands.ts';
import { printMigration } from './print-migration.ts';

/** What a command keeps of the two halves. */
function kept({ request: { keeps }, migration }: Estate): Pick<Estate['migration'], 'files' | 'states'> {
  return { files: keeps === 'state' ? [] : migration.files, states: keeps === 'config' ? [] : migration.states };
}

/** New HCL over old state plans a destroy, and so does the reverse. */
function partsStateFromHcl({ request, migration }: Estate, options: MigrationOptions): Remark[] {
  const hasState = request.workspaces.some(({ state }) => state);
  if (request.keeps === 'both' || !options.write || !migration.changesProvider || !hasState) return [];
  const message =
    'If state and HCL name different providers, the next plan destroys every guest. So only tfpx upgrade writes such a move in place.';
  return [
    remarkOf('core/halves-apart', {
      message,
      help: `Run tfpx upgrade${request.keeps === 'state' ? ', or write a copy with --out' : ''}.`,
    }),
  ];
}

function whatRemains({ request, migration }: Estate, options: MigrationOptions): Remark[] {
  const note = (message: string, help: string): Remark[] => [remarkOf('core/halves-apart', { message, help })];
  if (request.keeps === 'both')
    return options.verify === false
      ? [
          remarkOf('core/rehearsal', {
            message: 'No rehearsal was run.',
            help: 'Read the next plan before you apply anything.',
          }),
        ]
      : [];
  if (request.keeps === 'config')
    return migration.states.length > 0
      ? note('The state still has to be migrated.', 'Do that before the next plan.')
      : [];
  if (!request.workspaces[0]?.configuration) {
    const message =
      "No HCL was given, so the state has the target's defaults and newest spellings. It lists only the drives that were known.";
    return migration.states.length > 0
      ? note(message, 'Pass --config-dir and the guest facts to make it agree with your HCL and your guests.')
      : [];
  }
  const steps = new Set(migration.instances.flatMap(({ edit }) => edit?.edited.steps.map(({ id }) => id) ?? []));
  const edits = `${migration.files.map(({ path }) => path).join(', ')} (${[...steps].join(', ') || 'the provider requirement'})`;
  return migration.files.length > 0
    ? note(`These HCL edits remain: ${edits}.`, 'tfpx migrate-config shows and makes them.')
    : [];
}

async function write(estate: Estate, opened: OpenedStates, { out }: MigrationOptions): Promise<void> {
  const { files, states } = kept(estate);
  const edits = opened.states.map(({ workspace, store, text }) => {
    return { store, before: text, after: states.find((change) => change.workspace === workspace)?.after ?? text };
  });
  if (out !== undefined)
    return writePrivateCopy(
      out,
      edits[0]?.after ?? '',
      edits.map(({ store }) => store.name),
    );
  const backups = await commit({ dir: opened.dir, files, states: estate.request.keeps === 'config' ? [] : edits });
  if (backups)
    estate.migration.notes.push(
      remarkOf('core/backup', { message: `The backup is in ${backups}.`, help: 'tfpx restore undoes this write.' }),
    );
}

async function open(
  keeps: Request['keeps'],
  path: string,
  options: MigrationOptions,
): Promise<OpenedStates & { isFolder: boolean }> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (keeps !== 'state' && !isFolder) throw new InputError(`${path} is not a folder. Name a root module.`);
  const undone = await recover(isFolder ? path : dirname(path));
  if (undone) console.error(`tfpx: undid the unfinished write of ${printable(undone.time)}.`);
  const opened = await openStates(path);
  if (keeps !== 'config' && opened.states.length === 0) {
    throw new InputError(`There is no state in ${path}. For a module without state, use tfpx migrate-config.`);
  }
  if (options.out !== undefined && opened.states.length > 1) {
    throw new InputError(
      `${path} has several workspaces, and --out takes one state. Name that state's file, or use --write.`,
    );
  }
  return { ...opened, isFolder };
}

/** `migrate-state`, `migrate-config` and `upgrade` differ only in which half they keep. */
export async function runMigration(
  keeps: Request['keeps'],
  path: string,
  options: MigrationOptions,
): Promise<ExitCode> {
  const target = parseTarget(options.to);
  const report: MigrationReport = {
    formatVersion: 1,
    status: 'blocked',
    from: null,
    to: formatRelease(target),
    files: [],
    resources: [],
    blockers: [],
    notes: [],
    next: [],
  };
  const refusal = refusalOf(target);
  if (refusal) return printMigration({ ...report, blockers: [remarkOf('core/target', refusal)] }, options);

  const opened = await open(keeps, path, options);
  const dir = options.configDir ?? (opened.isFolder ? path : undefined);
  const estate = await migrateEstate(keeps, opened.states, dir, target, options);
  const { migration } = estate;
  const { files, states } = kept(estate);
  const changes = files.length + states.length > 0;
  migration.blockers.push(...partsStateFromHcl(estate, options));

  if (files.length > 0 && migration.blockers.length === 0) {
    const { assertValidHcl } = await import('../hcl/parse.ts');
    for (const file of files) await assertValidHcl(`${file.path} (as migrated)`, file.after);
  }
  if (keeps === 'both' && changes && options.verify !== false && migration.blockers.length === 0) {
    await (await import('./verify-upgrade.ts')).verifyUpgrade(estate, path, options);
  }
  const isBlocked = migration.blockers.length > 0;
  const writes = !isBlocked && (options.write === true || options.out !== undefined);
  if (!isBlocked && (changes || keeps !== 'both')) migration.notes.push(...whatRemains(estate, options));
  if (writes) await write(estate, opened, options);

  const status = isBlocked ? 'blocked' : !changes ? 'unchanged' : writes ? 'written' : 'ready';
  const { from, resources, blockers, notes } = migration;
  const paths = [...files.map((file) => file.path), ...states.map(({ before }) => options.out ?? before.name)];
  const next = nextCommands(estate, status, path, dir ?? opened.dir, options);
  const preview = async (): Promise<string[]> =>
    (await import('../report/migration-diff.ts')).previewOf(files, states.length > 0 ? migration.instances : []);
  return printMigration(
    {
      ...report,
      status,
      from: from ? formatRelease(from) : null,
      files: isBlocked ? [] : paths,
      resources,
      blockers,
      notes,
      next,
    },
    options,
    preview,
  );
}
