// A downloaded module is edited in a checkout by migrate-config, and its callers are pinned to that by upgrade.
import { resolve } from 'node:path';
import type { LoadOptions } from '../../../hcl/configuration.ts';
import { parseModuleSource } from '../../../hcl/module-source.ts';
import type { FolderChoice, RemoteCall } from '../../../hcl/module-tree.ts';
import type { Module } from '../../../hcl/module.ts';
import { attributesOf } from '../../../hcl/walk.ts';
import { refOf, withPin } from '../../../migrate/engine/config/module-pins.ts';
import { asWarning, withoutRepeats, type Remark } from '../../../migrate/engine/report.ts';
import type { AnyRequest, Request } from '../../../migrate/engine/survey.ts';
import { targetName } from '../../../migrate/targets.ts';
import { groupBy } from '../../../util/group.ts';
import { isInside } from '../../../files/find-up.ts';
import { currentMasker } from '../../../util/masker.ts';
import type { AnyMigration, LoadedMigration } from '../load.ts';
import { assertServes, checkoutOf, folderIn, isPinnedTo, type ModuleCheckout, openCheckouts } from './checkouts.ts';
import { type EditedPackage, editedPackages, isStale, sharingDownloads, textsIn } from './downloads.ts';
import { differences, releaseOf, uncommitted } from './release.ts';
import * as say from './remarks.ts';

/** What a migration found out about its downloaded modules. */
export interface Modules {
  checkouts: ModuleCheckout[];
  /** The modules that need edits and have no checkout. */
  patches: { call: RemoteCall; source: string; patch: string }[];
  /** Whether a checkout needs edits that `upgrade` does not make. */
  needsEdits: boolean;
  /** What may explain a verification plan that is not empty. */
  doubts: Remark[];
}

/** Works out the migration, with the modules read from where `folderOf` says. */
type Work<Asked extends AnyRequest> = (
  options: Pick<LoadOptions, 'folderOf' | 'overlay'>,
) => Promise<LoadedMigration<Asked>>;

const CALL_SETTINGS = new Set(['source', 'version', 'providers', 'count', 'for_each', 'depends_on']);

const configurationsOf = ({ request }: AnyMigration): NonNullable<Request['workspaces'][number]['configuration']>[] =>
  request.workspaces.flatMap(({ configuration }) => configuration ?? []);
const callsOf = (loaded: AnyMigration): RemoteCall[] =>
  configurationsOf(loaded).flatMap(({ remoteCalls }) => remoteCalls);
const modulesOf = (loaded: AnyMigration, remote: boolean): Module[] =>
  configurationsOf(loaded).flatMap(({ modules }) => modules.filter((module) => module.remote === remote));
const remoteDirsOf = (loaded: AnyMigration): string[] => [...new Set(modulesOf(loaded, true).map(({ dir }) => dir))];
const packagesOf = (loaded: AnyMigration): EditedPackage[] =>
  editedPackages(callsOf(loaded), loaded.migration.moduleFiles);

function readingFrom(
  checkouts: ModuleCheckout[],
  isWanted: (call: RemoteCall, checkout: ModuleCheckout) => boolean,
): FolderChoice {
  const shared = sharingDownloads();
  return (call) => {
    const checkout = checkoutOf(call, checkouts);
    return checkout && isWanted(call, checkout) ? folderIn(checkout, call) : shared(call);
  };
}

/** Whether the calls, as the migration leaves them, give the checkouts only inputs that those declare. */
function passesKnownInputs(loaded: AnyMigration, checkouts: ModuleCheckout[]): boolean {
  return configurationsOf(loaded).every(({ remoteCalls, modules }) =>
    remoteCalls
      .filter((call) => call.block.type === 'module' && checkoutOf(call, checkouts))
      .every(({ block, dir }) => {
        const variables = modules.find((module) => module.dir === dir)?.variables;
        return attributesOf(block).every(({ name }) => CALL_SETTINGS.has(name) || variables?.has(name));
      }),
  );
}

/**
 * Repeats what migrate-config did, from the downloads. If that gives the checkouts, then its edits of the callers and the
 * state are the ones that go with them. Otherwise the checkouts are taken as they are, and `differing` says where.
 */
async function followCheckouts<Asked extends AnyRequest>(
  work: Work<Asked>,
  checkouts: ModuleCheckout[],
): Promise<{ loaded: LoadedMigration<Asked>; differing: Map<ModuleCheckout, string[]> }> {
  const fromCheckouts = readingFrom(checkouts, () => true);
  const hasOldDownload = (call: RemoteCall, checkout: ModuleCheckout): boolean =>
    call.download !== undefined && !isStale(call) && !isPinnedTo(call, checkout) && textsIn(call.download.dir).size > 0;
  const replay = await work({ folderOf: readingFrom(checkouts, (call, checkout) => !hasOldDownload(call, checkout)) });
  const differing = new Map<ModuleCheckout, string[]>();
  let hasDownloads = false;
  for (const edited of packagesOf(replay)) {
    const checkout = checkoutOf(edited.calls[0], checkouts);
    if (!checkout) continue;
    const isDownload = edited.dir !== checkout.dir;
    const files = isDownload ? differences(edited, checkout, remoteDirsOf(replay)) : [];
    const isUnknown =
      !isDownload && (edited.files.length > 0 || edited.calls.some((call) => !isPinnedTo(call, checkout)));
    if (files.length > 0 || isUnknown) differing.set(checkout, files);
    hasDownloads ||= isDownload;
  }
  if (differing.size === 0 || !hasDownloads) return { loaded: replay, differing };

  const { files, blockers, notes } = replay.migration;
  const overlay = new Map(files.map(({ path, after }) => [path, after]));
  const onTop = blockers.length === 0 ? await work({ folderOf: fromCheckouts, overlay }) : undefined;
  if (!onTop || onTop.migration.moduleFiles.length > 0 || !passesKnownInputs(onTop, checkouts))
    return { loaded: await work({ folderOf: fromCheckouts }), differing };
  const all = groupBy([...files, ...onTop.migration.files], ({ path }) => path).values();
  onTop.migration.files = [...all].flatMap(([first, second = first]) =>
    first && second ? [{ ...first, after: second.after }] : [],
  );
  onTop.migration.notes.push(...notes.filter(({ location }) => location && overlay.has(location.file)));
  return { loaded: onTop, differing };
}

async function pinCallers(
  loaded: AnyMigration,
  checkout: ModuleCheckout,
  calls: [RemoteCall, ...RemoteCall[]],
): Promise<void> {
  const { migration } = loaded;
  const release = await releaseOf(checkout);
  if (typeof release !== 'string') return void migration.blockers.push(say.atCall(calls[0], release));
  // Workspaces, and units that include one source, come by the same call.
  const distinct = new Map(calls.map((call) => [`${call.file.path} ${call.block.start}`, call]));
  for (const call of [...distinct.values()].filter((each) => refOf(each) !== release)) {
    const files = call.isNested ? undefined : await withPin(migration.files, call, release);
    if (files) migration.notes.push(say.pinned(call, release));
    else if (!isPinnedTo(call, checkout)) migration.blockers.push(say.pinByHand(call, release));
    migration.files = files ?? migration.files;
  }
}

/** migrate-config keeps the checkouts' edits and no others. */
function keepOnlyCheckouts(loaded: AnyMigration, served: Map<ModuleCheckout, [RemoteCall, ...RemoteCall[]]>): void {
  const { migration } = loaded;
  const checkouts = [...served.keys()];
  const own = packagesOf(loaded).filter(({ calls }) => checkoutOf(calls[0], checkouts));
  const paths = new Set(own.flatMap(({ dir, files }) => files.map(({ path }) => resolve(dir, path))));
  migration.files = migration.moduleFiles.filter(({ path }) => paths.has(resolve(path)));
  const local = modulesOf(loaded, false).filter(({ files }) => files.some(({ path }) => paths.has(resolve(path))));
  for (const [checkout, calls] of served) {
    const unpinned = calls.filter(
      (call) => call.isNested && (migration.files.length > 0 || !isPinnedTo(call, checkout)),
    );
    migration.notes.push(
      ...[say.onlyCheckout(calls[0], checkout), ...unpinned.map((call) => say.pinByHand(call))].map(asWarning),
    );
    for (const { dir } of local) if (isInside(dir, checkout.dir)) migration.blockers.push(say.alsoLocal(calls[0], dir));
  }
}

async function withoutCheckout(
  loaded: AnyMigration,
  checkouts: ModuleCheckout[],
  takesCheckouts: boolean,
): Promise<[Remark[], Modules['patches']]> {
  const [blockers, patches]: [Remark[], Modules['patches']] = [[], []];
  for (const edited of packagesOf(loaded).filter(({ calls }) => !checkoutOf(calls[0], checkouts))) {
    const matters =
      edited.files.length > 0 ||
      loaded.migration.instances.some(({ edit }) => edit && isInside(edit.declared.resource.file.path, edited.dir));
    const stale = matters ? edited.calls.filter(isStale) : [];
    blockers.push(...stale.map(say.staleDownload));
    if (stale.length > 0 || edited.files.length === 0) continue;
    const patch = (await import('../../../report/module-patch.ts')).patchOf(edited.files, currentMasker());
    const edits = loaded.migration.instances.flatMap(({ edit }) =>
      edit && isInside(edit.declared.resource.file.path, edited.dir) ? edit.edited.steps : [],
    );
    const isRecipe = typeof loaded.request.target === 'string';
    const steps = isRecipe ? ['those of the recipe'] : [...new Set(edits.map(({ id }) => id))];
    blockers.push(takesCheckouts ? say.needsCheckout(edited, steps, patch) : say.needsPatch(edited, patch));
    patches.push({
      call: edited.calls[0],
      source: parseModuleSource(edited.calls[0].source).address,
      patch: patch.text,
    });
  }
  return [blockers, patches];
}

function atTwoRefs(calls: RemoteCall[], checkout: ModuleCheckout): Remark[] {
  const refIn = (call: RemoteCall): string | undefined => refOf(call) ?? call.download?.version ?? call.version;
  const [first, ...others] = calls;
  const other = first && others.find((call) => refIn(call) !== refIn(first));
  return first && other ? [say.twoRefs([first, other], checkout)] : [];
}

/** Works out a migration together with what its downloaded modules need. `assignments` are the values of `--module`, if the command has that flag. */
export async function migrateWithModules<Asked extends AnyRequest>(
  keeps: Request['keeps'],
  assignments: readonly string[] | undefined,
  work: Work<Asked>,
): Promise<LoadedMigration<Asked>> {
  const checkouts = await openCheckouts(assignments ?? []);
  const followed = keeps === 'both' && checkouts.length > 0 ? await followCheckouts(work, checkouts) : undefined;
  const loaded = followed?.loaded ?? (await work({ folderOf: readingFrom(checkouts, () => true) }));
  const { migration, request } = loaded;
  const served = new Map<ModuleCheckout, [RemoteCall, ...RemoteCall[]]>();
  for (const checkout of checkouts) {
    const calls = callsOf(loaded).filter(({ source }) => parseModuleSource(source).id === checkout.source.id);
    assertServes(checkout, calls, callsOf(loaded));
    served.set(checkout, calls as [RemoteCall]);
    // Some callers may have been upgraded to the checkout already.
    const isDone = (call: RemoteCall): boolean =>
      (keeps === 'both' || migration.moduleFiles.length === 0) && isPinnedTo(call, checkout);
    migration.blockers.push(
      ...atTwoRefs(
        calls.filter((call) => !isDone(call)),
        checkout,
      ),
    );
  }
  const [remarks, patches] = await withoutCheckout(loaded, checkouts, assignments !== undefined);
  // What stands in the way of the HCL does not stop the state.
  if (keeps === 'state') migration.notes.push(...remarks.map(asWarning));
  else migration.blockers.push(...remarks);
  const modules: Modules = { checkouts, patches, needsEdits: false, doubts: [] };

  if (keeps === 'config' && checkouts.length > 0) keepOnlyCheckouts(loaded, served);
  const rootDirs = request.workspaces.map(({ root }) => root);
  for (const [checkout, calls] of followed ? served : []) {
    const moduleDirs = [...calls.map((call) => folderIn(checkout, call)), ...remoteDirsOf(loaded)];
    const dirty = uncommitted(checkout, moduleDirs, rootDirs);
    const unmigrated = packagesOf(loaded).find(({ dir, files }) => dir === checkout.dir && files.length > 0);
    const differing = followed?.differing.get(checkout);
    if (dirty) migration.blockers.push(say.atCall(calls[0], dirty));
    else if (unmigrated) {
      modules.needsEdits = true;
      migration.blockers.push(say.notMigrated(unmigrated, targetName(request.target)));
    } else {
      await pinCallers(loaded, checkout, calls);
      if (differing) modules.doubts.push(say.otherChanges(calls[0], checkout, differing));
    }
  }
  migration.unverified.push(...modules.doubts);
  migration.blockers = withoutRepeats(migration.blockers);
  migration.notes = withoutRepeats(migration.notes);
  return { ...loaded, modules };
}
