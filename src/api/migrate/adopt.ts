import { inFolder } from '../../files/write.ts';
import { formatAddress } from '../../hcl/address.ts';
import { blockValue, expandBlock } from '../../hcl/expand.ts';
import { assertValidHcl } from '../../hcl/parse.ts';
import { knownPart } from '../../hcl/value.ts';
import { adoptGuests, filesFor, notesOnAll, type Place, stateWith } from '../../migrate/adopt/adopt.ts';
import { claimsIn, unclaimed } from '../../migrate/adopt/claims.ts';
import type { AdoptedGuest } from '../../migrate/adopt/guest.ts';
import { escapedValues } from '../../migrate/adopt/hcl.ts';
import { scriptOf } from '../../migrate/engine/node-commands.ts';
import { backupNote, emptyReport, type MigrationReport, type Remarks } from '../../migrate/engine/report.ts';
import { formatRelease } from '../../providers/releases.ts';
import { commit, type FileEdit } from '../../terraform/commit.ts';
import { emptyState } from '../../terraform/state/edit.ts';
import type { JsonObject } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import type { AdoptOptions } from '../options.ts';
import { checkPlaces, type Destination, openDestination, placeIn } from './adopt/destination.ts';
import { claimsOfOtherRoots } from './adopt/other-roots.ts';
import { selectGuests, vmidsIn } from './adopt/selection.ts';
import { flagsToWrite, pathArgument, shellWords } from './next-commands.ts';
import { NOT_VERIFIED } from './run.ts';

/** The guests that will be written, and what is said of the others. */
interface Adoption extends Remarks {
  guests: AdoptedGuest[];
  initFlags: string[];
}

/** Guests that are named one by one are taken together or not at all. */
function withBlockers(adoption: Adoption, blockers: Remarks['blockers'], options: AdoptOptions): Adoption {
  const all = [...adoption.blockers, ...blockers];
  const failed = new Set(blockers.map(({ address }) => address));
  const stopsAll = failed.has(null) || (all.length > 0 && vmidsIn(options).length > 0);
  const guests = stopsAll ? [] : adoption.guests.filter(({ address }) => !failed.has(formatAddress(address)));
  return { ...adoption, guests, blockers: all };
}

async function workOut(destination: Destination, place: Place, options: AdoptOptions): Promise<Adoption> {
  const { root, workspace, others } = destination;
  const { block } = place.provider;
  const settings = block && (knownPart(blockValue(expandBlock(block, workspace.configuration.scope))) as JsonObject);
  const { guests, unread } = await selectGuests(options, [settings ?? {}]);
  const own = [workspace, ...others].flatMap(claimsIn);
  const elsewhere = await claimsOfOtherRoots(root.dir, new Set(guests.map(({ vmid }) => vmid)));
  const { free, blockers, notes } = unclaimed(guests, { own, elsewhere }, vmidsIn(options).length > 0);
  const managed = new Set(own.map(({ vmid }) => vmid));
  blockers.push(...unread.filter(({ vmid }) => !managed.has(vmid)).map(({ blocker }) => blocker));

  const adopted = adoptGuests(free, place);
  const described = withBlockers(
    { guests: adopted, blockers, notes, initFlags: [] },
    [...adopted.flatMap((guest) => guest.blockers), ...(free.length > 0 ? await checkPlaces(destination, place) : [])],
    options,
  );
  if (described.guests.length === 0) return described;
  if (options.verify === false) return { ...described, notes: [...notes, NOT_VERIFIED] };
  const { verifyAdoption } = await import('./adopt/verify.ts');
  const verified = await verifyAdoption(destination, described.guests, place, options);
  const { initFlags } = verified;
  return withBlockers({ ...described, initFlags, notes: [...notes, ...verified.notes] }, verified.blockers, options);
}

/** Adds the state and the backup to the report. */
async function write(
  { root, workspace }: Destination,
  files: FileEdit[],
  edit: (text: string, name: string) => string,
  report: MigrationReport,
): Promise<void> {
  const found = root.states.find((opened) => opened.workspace === workspace.name);
  const begun = found ? undefined : await root.begin?.(workspace.name);
  const states = [...root.states, ...(begun ? [begun] : [])].map(({ workspace: name, store, text }) => {
    if (name !== workspace.name) return { store, before: text, after: text };
    report.files.push(store.name);
    return { store, before: text, after: edit(text || emptyState(), store.name) };
  });
  const backups = await commit({ dir: root.dir, files, states });
  if (backups) report.notes.push(backupNote(backups));
}

function adoptCommand(target: string, options: AdoptOptions): string {
  const { vmids = [], all, dir = '.', to } = options;
  const filters = (['pool', 'node', 'tag'] as const).flatMap((flag) =>
    (options[flag] ?? []).flatMap((value) => [`--${flag}`, value]),
  );
  return shellWords([
    ...['tfpx', 'adopt', ...vmids.map(String), ...(all ? ['--all'] : []), ...filters],
    ...(dir === '.' ? [] : ['--dir', pathArgument(dir)]),
    ...(to === undefined ? [] : ['--to', target]),
    ...flagsToWrite(options),
  ]);
}

async function adoptInto(dir: string, options: AdoptOptions): Promise<MigrationReport> {
  const destination = await openDestination(dir, options);
  const place = placeIn(destination, options.to);
  const { guests, blockers, notes, initFlags } = await workOut(destination, place, options);
  const report = { ...emptyReport(formatRelease(place.target)), blockers, notes, script: scriptOf(blockers) };
  if (guests.length === 0) return blockers.length > 0 ? { ...report, status: 'blocked' } : report;

  const files = filesFor(guests, place);
  // HashiCorp's parser takes seconds for a large cluster, so it judges only what is not wholly tfpx's own.
  const edited = files.filter(({ before }) => before !== undefined);
  for (const { path, after } of [...edited, { path: place.path, after: escapedValues(guests) }])
    if (after) await assertValidHcl(`${path} (as written)`, after);
  notes.push(...guests.flatMap((guest) => guest.notes), ...notesOnAll(place));
  report.files = files.map(({ path }) => path);
  report.resources = guests.map(({ address, restarts }) => ({
    ...{ address: formatAddress(address), steps: [], firstUpdateRestarts: restarts },
    ...(place.workspace !== undefined && { workspace: place.workspace }),
  }));
  report.next = [['init', ...initFlags], ['plan']].map((args) => shellWords(destination.root.command(args)));
  if (options.write) {
    await write(destination, files, (text, name) => stateWith(guests, place, text, name), report);
    return { ...report, status: 'written' };
  }

  if (options.onDiff) {
    const { previewOf } = await import('../../report/migration-diff.ts');
    options.onDiff(await previewOf(files, [], currentMasker(), 0));
  }
  report.files.push(destination.workspace.state?.name ?? 'a first state');
  return { ...report, status: 'ready', next: [adoptCommand(report.to, options), ...report.next] };
}

export function runAdopt(options: AdoptOptions): Promise<MigrationReport> {
  const { dir = '.' } = options;
  // Before anything is read or made.
  vmidsIn(options);
  return inFolder(dir, () => adoptInto(dir, options));
}
