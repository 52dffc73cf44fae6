import { dirname } from 'node:path';
import { cacheHolding } from '../../files/caches.ts';
import { isFolder } from '../../files/read.ts';
import { scriptOf } from '../../migrate/engine/node-commands.ts';
import { commit } from '../../terraform/commit.ts';
import { recover } from '../../terraform/restore.ts';
import { writePrivateCopy } from '../../files/write.ts';
import { isEarlierState } from '../../migrate/engine/state/earlier-result.ts';
import {
  foundWorkspaces,
  keptOf,
  refuseWritingOnlyOne,
  leftToMigrate,
  unreadState,
} from '../../migrate/engine/checks/state-and-config.ts';
import { backupNote, emptyReport, type MigrationReport, remarkOf } from '../../migrate/engine/report.ts';
import { sharedFiles, writeInCache } from '../../migrate/engine/checks/shared-files.ts';
import type { Request } from '../../migrate/engine/survey.ts';
import { parseTarget, refusalOf } from '../../migrate/targets.ts';
import { formatRelease } from '../../providers/releases.ts';
import { findReaders, type Reader } from '../../terraform/readers/find-readers.ts';
import { InputError } from '../../util/errors.ts';
import { currentMasker } from '../../util/masker.ts';
import { type LoadedMigration, loadMigration } from './load.ts';
import type { AnyMigrationOptions } from '../options.ts';
import { commandsForEach, nextCommands } from './next-commands.ts';
import { mayHaveState, openRoot, type Root } from './root.ts';

const NOT_VERIFIED = remarkOf('core/rehearsal', {
  message: 'No verification plan was run.',
  help: 'Read the next plan before you apply anything.',
});

async function open(keeps: Request['keeps'], path: string, options: AnyMigrationOptions): Promise<Root> {
  if (keeps !== 'state' && !isFolder(path)) throw new InputError(`${path} is not a folder. Name a root module.`);
  await recover(isFolder(path) ? path : dirname(path), options.onWarning);
  const opened = await openRoot(path, options);
  if (keeps !== 'config' && opened.unread) throw opened.unread;
  if (keeps !== 'config' && opened.states.length === 0) {
    throw new InputError(`The module in ${path} has no state, or an empty one. Use tfpx migrate-config for it.`);
  }
  if (options.out !== undefined && opened.states.length > 1) {
    throw new InputError(
      `${path} has several workspaces, and --out takes one state. Name that state's file, or use --write.`,
    );
  }
  return opened;
}

/** Blocks a write in place that would land in a cache, or in another root module's files. Returns those others. */
async function checkPlaces({ request, migration }: LoadedMigration, opened: Root): Promise<Reader[]> {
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
async function check(loaded: LoadedMigration, opened: Root, options: AnyMigrationOptions): Promise<string[]> {
  const { request, migration } = loaded;
  const { files, states } = keptOf(request, migration);
  if (options.write) migration.blockers.push(...refuseWritingOnlyOne(request, migration, mayHaveState(opened)));
  migration.notes.push(...leftToMigrate(request, migration), ...unreadState(opened.unread), ...foundWorkspaces(opened));
  // A verification plan would only find what a command is known to end.
  if (request.keeps === 'both')
    migration.blockers.push(...migration.unverified.filter(({ onNode }) => onNode ?? options.verify === false));
  if (migration.blockers.length > 0 || files.length + states.length === 0) return [];
  for (const { path, before, after } of files) {
    const { assertValidHcl } = await import('../../hcl/parse.ts');
    await assertValidHcl(path, before);
    await assertValidHcl(`${path} (as migrated)`, after);
  }
  if (request.keeps !== 'both') return [];
  if (options.verify !== false) return (await import('./verify.ts')).verifyUpgrade(loaded, opened, options);
  migration.notes.push(NOT_VERIFIED);
  return [];
}

async function write({ request, migration }: LoadedMigration, opened: Root, out: string | undefined): Promise<void> {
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

/** `migrate-state`, `migrate-config` and `upgrade` differ only in what they keep: the state, the HCL or both. */
export async function runMigration(
  keeps: Request['keeps'],
  path: string,
  options: AnyMigrationOptions,
): Promise<MigrationReport> {
  const target = parseTarget(options.to);
  const report = emptyReport(formatRelease(target));
  const refusal = refusalOf(target);
  if (refusal) return { ...report, status: 'blocked', blockers: [remarkOf('core/target', refusal)] };

  const opened = await open(keeps, path, options);
  const loaded = await loadMigration(keeps, opened, target, options);
  const others = options.out === undefined ? await checkPlaces(loaded, opened) : [];
  const initFlags = await check(loaded, opened, options);
  const { from, resources, blockers, notes, instances } = loaded.migration;
  Object.assign(report, { from: from ? formatRelease(from) : null, resources, blockers, notes });
  if (blockers.length > 0) {
    const next = commandsForEach(others, mayHaveState(opened) ? path : undefined, report.to, options);
    return { ...report, status: 'blocked', next, script: scriptOf(blockers) };
  }

  const writes = options.write === true || options.out !== undefined;
  if (writes) await write(loaded, opened, options.out);
  const { files, states } = keptOf(loaded.request, loaded.migration);
  report.files = [...files.map((file) => file.path), ...states.map(({ before }) => options.out ?? before.name)];
  if (report.files.length > 0) report.status = writes ? 'written' : 'ready';
  report.next = nextCommands(loaded, report.status, path, opened, options, initFlags);
  if (report.status === 'ready' && options.onDiff) {
    const { previewOf } = await import('../../report/migration-diff.ts');
    options.onDiff(await previewOf(files, states.length > 0 ? instances : [], currentMasker()));
  }
  return report;
}
