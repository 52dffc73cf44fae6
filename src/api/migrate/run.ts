import { cacheHolding } from '../../files/caches.ts';
import { isDataFile } from '../../hcl/file-names.ts';
import { scriptOf } from '../../migrate/engine/node-commands.ts';
import { commit } from '../../terraform/commit.ts';
import { writePrivateCopy } from '../../files/write.ts';
import { isEarlierState } from '../../migrate/engine/state/earlier-result.ts';
import {
  foundWorkspaces,
  keptOf,
  refuseWritingOnlyOne,
  leftToMigrate,
  unreadState,
} from '../../migrate/engine/checks/state-and-config.ts';
import { rootAmong } from '../../migrate/engine/instances.ts';
import { backupNote, emptyReport, remarkOf, warningOf, type MigrationReport } from '../../migrate/engine/report.ts';
import { withoutState } from '../../migrate/engine/checks/roots.ts';
import { sharedFiles, writeInCache } from '../../migrate/engine/checks/shared-files.ts';
import type { AnyRequest, Request } from '../../migrate/engine/survey.ts';
import { parseTarget, refusalOf, targetName } from '../../migrate/targets.ts';
import { formatRelease } from '../../providers/releases.ts';
import { findReaders, type Reader } from '../../terraform/readers/find-readers.ts';
import { continuing } from '../../terraform/state/edit.ts';
import { parseState } from '../../terraform/state/parse.ts';
import { groupBy } from '../../util/group.ts';
import { stopIfInterrupted } from '../../util/interruption.ts';
import { currentMasker } from '../../util/masker.ts';
import { type AnyMigration, type LoadedMigration, loadMigration } from './load.ts';
import type { AnyMigrationOptions } from '../options.ts';
import { commandsForModules, nextCommands, tfpxCommand } from './next-commands.ts';
import { openRoots, type Sought } from './open-roots.ts';
import { mayHaveState, type Root } from './root.ts';

/** What one command that writes does in its own way. The checks, the transaction and the report are the same for all. */
export interface Job<Asked extends AnyRequest = Request> {
  keeps: Request['keeps'];
  /** What tells its roots among those beneath a folder. By default, Proxmox. */
  sought?: Sought;
  /** Every root is planned, also one that gets no edit. */
  plansAll?: boolean;
  /** It may give a root its first state. */
  beginsState?: boolean;
  /** Works out the edits. Nothing is written. */
  load(roots: Root[]): Promise<LoadedMigration<Asked>>;
  /** Plans one edited root, and adds to the blockers or notes. Returns the flags that its `init` needed. */
  verify(loaded: LoadedMigration<Asked>, root: Root): Promise<string[]>;
  /** The commands that lead out of a blocked run. `all` names every root that reads an edited file, if some were not. */
  waysOut(loaded: LoadedMigration<Asked>, all: readonly string[] | undefined): string[];
  /** The commands that finish the job. `initFlags` has the roots that it touches. */
  next(
    loaded: LoadedMigration<Asked>,
    status: MigrationReport['status'],
    initFlags: ReadonlyMap<Root, string[]>,
  ): string[];
}

export const NOT_VERIFIED = warningOf('core/rehearsal', {
  message: 'No verification plan was run.',
  help: 'Read the next plan before you apply anything.',
});

/** The roots that get a new state, or that read an edited file. The others are neither verified nor locked. */
function touchedRoots({ request, migration }: AnyMigration, roots: Root[]): Root[] {
  if (roots.length === 1) return roots;
  const readersOf = (path: string): string[] =>
    request.workspaces
      .filter(({ configuration }) =>
        configuration?.modules.some(({ files }) => files.some((file) => file.path === path)),
      )
      .map(({ root }) => root);
  // A file of inputs is in no module, and may be any root's.
  const readers = migration.files
    .map(({ path }) => readersOf(path))
    .flatMap((dirs) => (dirs.length > 0 ? dirs : migration.roots));
  const touched = new Set([...readers, ...migration.states.map(({ root }) => root)]);
  return roots.filter(({ dir }) => touched.has(dir));
}

/** Blocks a write in place that would land in a cache, or in the files of a root that is not `named`. Returns those. */
async function checkPlaces(
  { request, migration, modules }: AnyMigration,
  roots: Root[],
  named: string[],
): Promise<Reader[]> {
  const { files, states } = keptOf(request, migration);
  const paths = files.map(({ path }) => path);
  const local = states.length > 0 ? roots.filter(({ program }) => !program) : [];
  const stateFiles = local.flatMap((root) => root.states.map(({ store }) => store.name));
  const places = [...roots.map(({ dir }) => dir), ...paths, ...stateFiles];
  for (const [cache, [path = '']] of groupBy(places, cacheHolding)) {
    if (cache) migration.blockers.push(writeInCache(path, cache));
  }
  const found = await findReaders(
    paths.filter((path) => !cacheHolding(path)),
    named,
    modules?.checkouts.map(({ dir }) => dir),
  );
  const { blockers, notes } = sharedFiles(found, roots.some(mayHaveState));
  migration.blockers.push(...blockers);
  migration.notes.push(...notes);
  return found.readers.filter(({ kind }) => kind !== 'library');
}

/** The checks that need more than the migration itself, and no plan. */
function check({ request, migration, modules }: AnyMigration, roots: Root[], options: AnyMigrationOptions): void {
  // No root reads a checkout, so editing one parts no state from its HCL.
  if (!modules?.checkouts.length) {
    if (options.write) migration.blockers.push(...refuseWritingOnlyOne(request, migration, roots.some(mayHaveState)));
    migration.notes.push(...leftToMigrate(request, migration));
  }
  for (const root of roots) {
    const notes = [...unreadState(root.unread), ...foundWorkspaces(root)];
    const getsState = migration.states.some((change) => change.root === root.dir);
    const isEdited = migration.files.length > 0;
    if (request.keeps === 'both' && !mayHaveState(root) && !getsState && isEdited) notes.push(withoutState(root.dir));
    migration.notes.push(...notes.map((note) => ({ ...note, ...rootAmong(request.workspaces, root.dir) })));
  }
  // A verification plan would only find what a command is known to end.
  if (request.keeps === 'both')
    migration.blockers.push(...migration.unverified.filter(({ onNode }) => onNode ?? options.verify === false));
}

/** Has the result judged by HashiCorp's parser and by a plan of each root. Returns each root's flags for `init`. */
async function verify<Asked extends AnyRequest>(
  job: Job<Asked>,
  loaded: LoadedMigration<Asked>,
  roots: Root[],
  options: AnyMigrationOptions,
): Promise<Map<Root, string[]>> {
  const { request, migration } = loaded;
  const { files, states } = keptOf(request, migration);
  const initFlags = new Map(roots.map((root): [Root, string[]] => [root, []]));
  if (migration.blockers.length > 0 || (files.length + states.length === 0 && !job.plansAll)) return initFlags;
  for (const { path, before, after } of files.filter(({ path }) => !isDataFile(path))) {
    const { assertValidEdit } = await import('../../hcl/valid-edit.ts');
    await assertValidEdit(path, before, after);
  }
  if (request.keeps !== 'both') return initFlags;
  if (options.verify === false) migration.notes.push(NOT_VERIFIED);
  else for (const root of roots) initFlags.set(root, await job.verify(loaded, root));
  if (migration.blockers.length > 0) migration.blockers.push(...(loaded.modules?.doubts ?? []));
  return initFlags;
}

async function write({ request, migration }: AnyMigration, roots: Root[], out: string | undefined): Promise<void> {
  const { files, states } = keptOf(request, migration);
  const edits = roots.flatMap(({ dir, states: opened }) =>
    opened.map(({ workspace, store, text }) => {
      const change = states.find((each) => each.root === dir && each.workspace === workspace);
      return { root: dir, store, before: text, after: change?.after ?? text };
    }),
  );
  for (const { root, workspace, after } of states) {
    const owner = roots.find(({ dir }) => dir === root);
    if (!owner?.begin || owner.states.some((opened) => opened.workspace === workspace)) continue;
    const { store, text } = await owner.begin(workspace);
    const next = text ? continuing(parseState(text, store.name), parseState(after, store.name)) : after;
    edits.push({ root, store, before: text, after: next });
  }
  const [only] = edits;
  if (out !== undefined && only) {
    const { store, before, after } = only;
    return writePrivateCopy(out, after, [store.name], (found) => isEarlierState(found, before, after));
  }
  const [dir = '.', ...others] = roots.map((root) => root.dir);
  const backups = await commit({ dir, others, files, states: request.keeps === 'config' ? [] : edits });
  if (backups) migration.notes.push(backupNote(backups));
}

export async function runJob<Asked extends AnyRequest>(
  job: Job<Asked>,
  paths: readonly string[],
  options: AnyMigrationOptions,
): Promise<MigrationReport> {
  const { keeps } = job;
  const opened = await openRoots(keeps, paths, options, job.sought, job.beginsState);
  const loaded = await job.load(opened.roots);
  const report = emptyReport(targetName(loaded.request.target));
  const { from, resources, blockers, notes, instances, objects = instances } = loaded.migration;
  blockers.unshift(...opened.blockers);
  notes.unshift(...opened.notes);
  await stopIfInterrupted();
  const roots = touchedRoots(loaded, opened.roots);
  const others = options.out === undefined ? await checkPlaces(loaded, roots, opened.dirs) : [];
  check(loaded, roots, options);
  const initFlags = await verify(job, loaded, job.plansAll ? opened.roots : roots, options);
  await stopIfInterrupted();
  Object.assign(report, { from: from ? targetName(from) : null, resources, blockers, notes });
  if (blockers.length > 0) {
    // A module that was named alone is edited along with its callers. A root that was never applied has its own files.
    const isModule =
      opened.dirs.length === 1 &&
      !roots.some(mayHaveState) &&
      report.resources.every(({ address }) => !address.startsWith('module.'));
    const all = [...(isModule ? [] : paths), ...others.map(({ dir }) => dir)];
    const next = job.waysOut(loaded, others.length > 0 ? all : undefined);
    const patches = loaded.modules?.patches.map(({ source, patch }) => ({ source, patch })) ?? [];
    return { ...report, status: 'blocked', next, script: scriptOf(blockers), ...(patches.length > 0 && { patches }) };
  }

  const writes = options.write === true || options.out !== undefined;
  if (writes) await write(loaded, roots, options.out);
  const { files, states } = keptOf(loaded.request, loaded.migration);
  report.files = [...files.map((file) => file.path), ...states.map(({ before }) => options.out ?? before.name)];
  if (report.files.length > 0) report.status = writes ? 'written' : 'ready';
  report.next = job.next(loaded, report.status, initFlags);
  if (report.status === 'ready' && options.onDiff) {
    const { previewOf } = await import('../../report/migration-diff.ts');
    // migrate-state has no other diff to show.
    const most = options.showState ? Infinity : keeps === 'state' ? 3 : 0;
    options.onDiff(await previewOf(files, states.length > 0 ? objects : [], currentMasker(), most));
  }
  return report;
}

/** `migrate-state`, `migrate-config` and `upgrade` differ only in what they keep: the state, the HCL or both. */
export async function runMigration(
  keeps: Request['keeps'],
  paths: readonly string[],
  options: AnyMigrationOptions & { to: string },
): Promise<MigrationReport> {
  const target = parseTarget(options.to);
  const to = formatRelease(target);
  const refusal = refusalOf(target);
  if (refusal) return { ...emptyReport(to), status: 'blocked', blockers: [remarkOf('core/target', refusal)] };
  const job: Job = {
    keeps,
    load: (roots) => loadMigration(keeps, roots, target, options),
    verify: async (loaded, root) => (await import('./verify.ts')).verifyUpgrade(loaded, root, options),
    waysOut: (loaded, all) => [
      ...(all ? [tfpxCommand('both', all, to, options)] : []),
      ...commandsForModules(loaded, paths, to, options),
    ],
    next: (loaded, status, initFlags) => nextCommands(loaded, status, paths, options, initFlags),
  };
  return runJob(job, paths, options);
}
