import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { cacheHolding } from '../files/caches.ts';
import { commit } from '../files/commit.ts';
import { recover } from '../files/restore.ts';
import { writePrivateCopy } from '../files/write.ts';
import { isEarlierState } from '../migrate/engine/state/earlier-result.ts';
import {
  foundWorkspaces,
  keptOf,
  refuseWritingOnlyOne,
  leftToMigrate,
  unreadState,
} from '../migrate/engine/checks/state-and-config.ts';
import { backupNote, emptyReport, remarkOf } from '../migrate/engine/report.ts';
import { sharedFiles, writeInCache } from '../migrate/engine/checks/shared-files.ts';
import type { Request } from '../migrate/engine/survey.ts';
import { parseTarget, refusalOf } from '../migrate/targets.ts';
import { formatRelease } from '../providers/releases.ts';
import { type OpenedStates, openStates } from '../terraform/backend/open-states.ts';
import { UnsettledBackend } from '../terraform/backend/unsettled.ts';
import { findReaders, type Reader } from '../terraform/readers/find-readers.ts';
import { InputError } from '../util/errors.ts';
import { currentMasker } from '../util/masker.ts';
import type { ExitCode } from './command.ts';
import { type Estate, migrateEstate } from './load-estate.ts';
import type { MigrationOptions } from './migration-options.ts';
import { commandsForEach, nextCommands } from './next-commands.ts';
import { printMigration } from './print-migration.ts';
import { warn } from './print.ts';

interface Opened extends OpenedStates {
  isFolder: boolean;
  /** Set if there may be a state that could not be found from here. */
  unread?: UnsettledBackend;
}

const NOT_REHEARSED = remarkOf('core/rehearsal', {
  message: 'No rehearsal was run.',
  help: 'Read the next plan before you apply anything.',
});

const mayHaveState = ({ unread, states }: Opened): boolean => unread !== undefined || states.length > 0;

async function open(keeps: Request['keeps'], path: string, options: MigrationOptions): Promise<Opened> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (keeps !== 'state' && !isFolder) throw new InputError(`${path} is not a folder. Name a root module.`);
  const undone = await recover(isFolder ? path : dirname(path));
  if (undone) warn(`undid the unfinished write of ${undone.time}.`);
  const opened = await openStates(path).catch((error: unknown) => {
    if (keeps === 'config' && error instanceof UnsettledBackend) return { dir: path, states: [], unread: error };
    throw error;
  });
  if (keeps !== 'config' && opened.states.length === 0) {
    throw new InputError(`The module in ${path} has no state, or an empty one. Use tfpx migrate-config for it.`);
  }
  if (options.out !== undefined && opened.states.length > 1) {
    throw new InputError(
      `${path} has several workspaces, and --out takes one state. Name that state's file, or use --write.`,
    );
  }
  return { ...opened, isFolder };
}

/** Blocks a write in place that would land in a cache, or in another root module's files. Returns those others. */
async function checkPlaces({ request, migration }: Estate, opened: Opened): Promise<Reader[]> {
  const { files, states } = keptOf(request, migration);
  const paths = files.map(({ path }) => path);
  const stateFiles = states.length > 0 && !opened.program ? opened.states.map(({ store }) => store.name) : [];
  for (const path of [opened.dir, ...paths, ...stateFiles]) {
    const cache = cacheHolding(path);
    if (!cache) continue;
    migration.blockers.push(writeInCache(path, cache));
    return [];
  }
  const found = await findReaders(paths, [opened.dir]);
  const { blockers, notes } = sharedFiles(found, mayHaveState(opened));
  migration.blockers.push(...blockers);
  migration.notes.push(...notes);
  return found.readers.filter(({ kind }) => kind !== 'library');
}

/** The checks that need more than the migration itself. Each runs only if those before it pass. Returns flags for `init`. */
async function check(estate: Estate, opened: Opened, options: MigrationOptions): Promise<string[]> {
  const { request, migration } = estate;
  const { files, states } = keptOf(request, migration);
  if (options.write) migration.blockers.push(...refuseWritingOnlyOne(request, migration, mayHaveState(opened)));
  migration.notes.push(...leftToMigrate(request, migration), ...unreadState(opened.unread), ...foundWorkspaces(opened));
  if (migration.blockers.length > 0 || files.length + states.length === 0) return [];
  for (const { path, before, after } of files) {
    const { assertValidHcl } = await import('../hcl/parse.ts');
    await assertValidHcl(path, before);
    await assertValidHcl(`${path} (as migrated)`, after);
  }
  if (request.keeps !== 'both') return [];
  if (options.verify !== false) return (await import('./verify-upgrade.ts')).verifyUpgrade(estate, opened.dir, options);
  migration.notes.push(NOT_REHEARSED);
  return [];
}

async function write({ request, migration }: Estate, opened: Opened, out: string | undefined): Promise<void> {
  const { files, states } = keptOf(request, migration);
  const edits = opened.states.map(({ workspace, store, text }) => {
    return { store, before: text, after: states.find((change) => change.workspace === workspace)?.after ?? text };
  });
  const [only] = edits;
  if (out !== undefined && only) {
    const { store, before, after } = only;
    return writePrivateCopy(out, after, [store.name], (found) => isEarlierState(found, before, after));
  }
  const backups = await commit({ dir: opened.dir, files, states: request.keeps === 'config' ? [] : edits });
  if (backups) migration.notes.push(backupNote(backups));
}

/** `migrate-state`, `migrate-config` and `upgrade` differ only in which half they keep. */
export async function runMigration(
  keeps: Request['keeps'],
  path: string,
  options: MigrationOptions,
): Promise<ExitCode> {
  const target = parseTarget(options.to);
  const report = emptyReport(formatRelease(target));
  const refusal = refusalOf(target);
  if (refusal)
    return printMigration({ ...report, status: 'blocked', blockers: [remarkOf('core/target', refusal)] }, options);

  const opened = await open(keeps, path, options);
  const dir = options.configDir ?? (opened.isFolder ? path : undefined);
  const estate = await migrateEstate(keeps, opened.states, dir, target, options);
  const others = options.out === undefined ? await checkPlaces(estate, opened) : [];
  const initFlags = await check(estate, opened, options);
  const { from, resources, blockers, notes, instances } = estate.migration;
  Object.assign(report, { from: from ? formatRelease(from) : null, resources, blockers, notes });
  if (blockers.length > 0) {
    const next = commandsForEach(others, mayHaveState(opened) ? path : undefined, report.to, options);
    return printMigration({ ...report, status: 'blocked', next }, options);
  }

  const writes = options.write === true || options.out !== undefined;
  if (writes) await write(estate, opened, options.out);
  const { files, states } = keptOf(estate.request, estate.migration);
  report.files = [...files.map((file) => file.path), ...states.map(({ before }) => options.out ?? before.name)];
  if (report.files.length > 0) report.status = writes ? 'written' : 'ready';
  report.next = nextCommands(estate, report.status, path, dir ?? opened.dir, options, initFlags);
  return printMigration(report, options, async () => {
    const { previewOf } = await import('../report/migration-diff.ts');
    return previewOf(files, states.length > 0 ? instances : [], currentMasker());
  });
}
