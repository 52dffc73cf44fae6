import { newestRelease } from '../../providers/releases.ts';
import { nearestRecorded } from '../../providers/schema-fit.ts';
import { loadSchema, type ProviderSchema } from '../../providers/schema.ts';
import { editState } from '../../terraform/state/edit.ts';
import { InputError } from '../../util/errors.ts';
import { lastingLines } from '../engine/checks/lasting-lines.ts';
import { changedFiles, printDrafts } from '../engine/config/edit-config.ts';
import { type Declared, Drafts, editResource, finishResource } from '../engine/config/hcl-drafts.ts';
import { generatedFiles, spellOutObjectLists } from '../engine/config/json-files.ts';
import { unreadHcl } from '../engine/config/unreachable-hcl.ts';
import { unusedVariables } from '../engine/config/unused-variables.ts';
import type { Workspace } from '../engine/instances.ts';
import { downloadedFiles, type Migration, type StateChange } from '../engine/migrate.ts';
import { type IgnoredEntry, type MigratedResource, withoutRepeats } from '../engine/report.ts';
import type { Instance, Step } from '../engine/route.ts';
import type { ShownObject } from '../engine/state/edit-state.ts';
import { oldestOf, type Request, survey } from '../engine/survey.ts';
import type { FixSettings } from './cause.ts';
import { takeListedPools } from './drift/facts.ts';
import { driftSteps, type Taken } from './drift/step.ts';
import { awaitingImport, type CommandIn, overridden, remarksOnGuests } from './guests.ts';
import type { StateOf } from './ignored/review.ts';
import { ignoredStep } from './ignored/step.ts';
import { schemaOf } from './refresh.ts';
import { REMARKS } from './remarks.ts';
import { FIX_ROUTES } from './route.ts';
import { type Remedy, settle, type Settled } from './settle.ts';

export interface Fix {
  request: Request;
  migration: Migration;
  guests: Settled[];
  /** By guest, what `--drift` took. */
  taken: Map<Instance, Taken>;
  ignored: IgnoredEntry[];
}

/** Only the survey reads this. Each block is then edited under its own release. */
function bothSchemas(): ProviderSchema {
  const [telmate, bpg] = [loadSchema(newestRelease('telmate')), loadSchema(newestRelease('bpg'))];
  return { ...bpg, resources: new Map([...telmate.resources, ...bpg.resources]) };
}

/** The edits of one block, and then what is said of each of its guests. Those are added to `guests`. */
function stepsFor(
  declared: Declared,
  settings: FixSettings,
  { guests, taken, ignored }: Omit<Fix, 'request' | 'migration'>,
): Step[] {
  let own: Settled[] = [];
  const settledState: StateOf = (site) => own.find(({ first }) => first.site === site)?.state ?? {};
  const edit: Step = {
    id: 'fix/not-ended',
    migrate(resource) {
      own = settle(resource, settings, ({ instance }) => taken.get(instance)?.state ?? instance.stored.attributes);
      guests.push(...own);
    },
  };
  const remarks = Object.entries(REMARKS).map(([id, tell]): Step => ({
    id,
    migrate: (resource) => own.forEach((guest) => tell(resource, guest, settings)),
  }));
  return [...(settings.drift ? driftSteps(taken) : []), edit, ...remarks, ignoredStep(declared, settledState, ignored)];
}

function stateChangeOf({ root, name, state }: Workspace, objects: ShownObject[], taken: Fix['taken']): StateChange[] {
  // With its `private`, an imported guest loses the mark of one.
  const settled = new Set([...taken.keys()].map(({ stored }) => stored).filter(({ imported }) => imported));
  const own = new Set(state?.resources.flatMap(({ instances }) => instances));
  const changed = objects.filter((each) => each.changed && own.has(each.instance.stored));
  if (!state || changed.length === 0) return [];
  const instances = new Map(
    changed.map(({ instance: { stored }, attributes, sensitivePaths }) => [
      stored,
      { attributes, sensitivePaths, dropPrivate: settled.has(stored) },
    ]),
  );
  return [{ root, workspace: name, before: state, after: editState(state, { instances }) }];
}

const STEPS: Record<Remedy, string> = { hcl: 'fix/false-diff', state: 'fix/state', ignore: 'fix/ignored' };

function resourceOf(
  { first: { site }, remedies }: Settled,
  workspaces: Workspace[],
  taken: Fix['taken'],
): MigratedResource {
  const { address, root, workspace } = site.instance;
  const hasSeveral = workspaces.some((each) => each.name !== workspace && each.root === (root ?? each.root));
  return {
    address,
    steps: [
      ...(taken.has(site.instance) ? ['drift/taken'] : []),
      ...[...new Set(remedies.values())].map((remedy) => STEPS[remedy]),
    ],
    firstUpdateRestarts: false,
    ...(root && { root }),
    ...(hasSeveral && { workspace }),
  };
}

/** Works out the edits that end the false diffs of every guest in `workspaces`. Nothing is written. */
export function fixAll(workspaces: Workspace[], settings: FixSettings, commandIn: CommandIn): Fix {
  const request: Request = {
    ...{ keeps: 'both', workspaces, routes: FIX_ROUTES, templates: new Map() },
    ...{ target: newestRelease('telmate'), schema: bothSchemas() },
  };
  const found = survey(request);
  const imports = settings.drift ? [] : workspaces.flatMap((each) => awaitingImport(each, workspaces));
  const release = found.routed[0]?.instance.source ?? (imports.length > 0 ? found.declared[0]?.source : undefined);
  if (!release) {
    throw new InputError(
      'There is nothing to fix: no state here holds a VM or container of Telmate or bpg. For HCL alone, use tfpx lint-config --fix.',
    );
  }

  if (settings.drift) takeListedPools(found.routed);
  const remarks = remarksOnGuests(request, found, commandIn, settings);
  remarks.notes.push(...imports);
  const drafts = new Drafts(workspaces.flatMap(({ configuration }) => configuration ?? []));
  const [guests, ignored]: [Settled[], IgnoredEntry[]] = [[], []];
  const taken: Fix['taken'] = new Map();
  const edits = found.declared.flatMap((declared) => {
    const target = oldestOf(declared.scopes.flatMap(({ instance }) => instance?.source ?? []));
    if (!target) return [];
    if (declared.resource.written.length > 1) {
      remarks.notes.push(overridden(declared));
      return [];
    }
    const block = { ...declared, source: target, schema: schemaOf(target, declared.resource.type) };
    return {
      declared,
      ...editResource(block, stepsFor(declared, settings, { guests, taken, ignored }), drafts, {
        target,
        templates: request.templates,
      }),
    };
  });
  for (const { declared, draft, remarks: own, steps } of edits) {
    finishResource(draft, drafts.fileOf(declared.resource.file));
    const stored = loadSchema(nearestRecorded(draft.target)).resources.get(declared.resource.type);
    if (declared.resource.file.json && stored && steps.length > 0) spellOutObjectLists(draft.block, stored);
    remarks.blockers.push(...own.blockers);
    remarks.notes.push(...own.notes);
  }
  const [configurations, texts] = [workspaces.flatMap(({ configuration }) => configuration ?? []), printDrafts(drafts)];
  const files = changedFiles(
    configurations.flatMap(({ modules }) => modules),
    drafts,
    texts,
  );
  for (const each of configurations)
    remarks.notes.push(...unreadHcl(each), ...unusedVariables(each, texts), ...generatedFiles(each, texts));
  const remote = new Set(workspaces.flatMap(downloadedFiles));
  const fixed = guests.filter(({ remedies, first }) => remedies.size > 0 || taken.has(first.site.instance));
  const objects = fixed.map(({ first: { site }, state }) => {
    const { attributes } = site.instance.stored;
    const { sensitivePaths } = taken.get(site.instance) ?? site.instance.stored;
    return { instance: site.instance, attributes: state, sensitivePaths, changed: state !== attributes };
  });
  remarks.notes.push(...workspaces.flatMap((each) => lastingLines(request, each)).map(({ note }) => note));
  const migration: Migration = {
    from: release,
    changesProvider: false,
    roots: found.roots.map(({ dir }) => dir),
    files: files.filter(({ path }) => !remote.has(path)),
    moduleFiles: files.filter(({ path }) => remote.has(path)),
    states: workspaces.flatMap((workspace) => stateChangeOf(workspace, objects, taken)),
    instances: [],
    objects,
    resources: fixed.map((guest) => resourceOf(guest, workspaces, taken)),
    unverified: [],
    blockers: withoutRepeats(remarks.blockers),
    notes: withoutRepeats(remarks.notes),
  };
  return { request: { ...request, target: release }, migration, guests, taken, ignored };
}
