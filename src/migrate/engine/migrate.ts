import { dirname, relative } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { GRANT_AUDIT, withoutAskingAgain } from '../../pve/facts.ts';
import { formatRelease, type Release } from '../../providers/releases.ts';
import { formatAddress, type ResourceAddress } from '../../hcl/address.ts';
import { editState } from '../../terraform/state/edit.ts';
import type { State } from '../../terraform/state/state.ts';
import { InputError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/json.ts';
import { lastingLines } from './checks/lasting-lines.ts';
import { HARM_RULE } from './checks/next-update.ts';
import { possiblyPending } from './checks/pending-changes.ts';
import { factsOfAnotherCluster } from './checks/roots.ts';
import { type BlockEdit, editBlocks, type FileChange, finishConfiguration } from './config/edit-config.ts';
import { Drafts } from './config/hcl-drafts.ts';
import { rootAmong, type Workspace } from './instances.ts';
import { changedOutputs, outputsThatDiffer, withAnyAddress } from './state/outputs.ts';
import { pastTarget, releaseNotes, tooOldForCluster } from './checks/release-limits.ts';
import { asWarning, warningOf, withoutRepeats, type MigratedResource, type Remark, type Remarks } from './report.ts';
import { type InstanceChange, migrateInstances, type ShownObject, stateEditsOf } from './state/edit-state.ts';
import { oldestOf, type Request, survey, type Survey, type SurveyedRoot } from './survey.ts';

export interface StateChange {
  root: string;
  workspace: string;
  before: State;
  after: string;
}

/** The migrated state and HCL, whichever is kept. `files` and `states` hold only what changes. */
export interface Migration extends Remarks {
  from?: Release | string;
  /** Whether some resource goes to another provider. */
  changesProvider: boolean;
  /** The roots that hold something of a provider that is migrated. */
  roots: string[];
  files: FileChange[];
  /** The files whose blocks now need an input in another form. */
  convertedIn?: string[];
  /** What downloaded modules need. Only a checkout can take these edits. */
  moduleFiles: FileChange[];
  states: StateChange[];
  instances: InstanceChange[];
  /** What a preview shows of the state, where that is not `instances`. */
  objects?: ShownObject[];
  resources: MigratedResource[];
  /** What only the cluster can tell. These block a migration that has no verification plan. */
  unverified: Remark[];
}

/** Reads a workspace's configuration again, with edited files and the migrated attributes. */
export type Reload = (
  workspace: Workspace,
  overlay: ReadonlyMap<string, string>,
  resourceValues: (address: ResourceAddress) => JsonObject | undefined,
) => Promise<Configuration> | undefined;

/** Gives references to resources their values: those in `state`, under any that have changed. */
export function valuesIn(
  state: State | undefined,
  changes: InstanceChange[] = [],
): (address: ResourceAddress) => JsonObject | undefined {
  const current = (state?.resources ?? []).flatMap(({ instances }) => instances).filter(({ deposed }) => !deposed);
  const values = new Map(current.map(({ address, attributes }) => [formatAddress(address), attributes]));
  for (const { instance, way, attributes } of changes.filter(({ instance }) => !instance.stored.deposed))
    values.set(formatAddress({ ...instance.stored.address, type: way.targetType }), attributes);
  return (address) => values.get(formatAddress(address));
}

/** The API leaves out a guest that the token may not see, and the migration would silently go by state alone. */
export function unlistedGuests({ routed }: Survey): Remark[] {
  const unlisted = routed.filter(
    ({ workspace, instance }) => workspace.cluster.api && instance.recorded && !instance.facts,
  );
  return unlisted.map(({ instance }) => {
    const message = `The API does not list guest ${instance.recorded?.vmid}, so only its state is known.`;
    return warningOf(
      'core/guest-facts',
      { message, help: `If it still exists, it is hidden. ${GRANT_AUDIT}.` },
      instance,
    );
  });
}

function resourcesOf(request: Request, instances: InstanceChange[], edits: BlockEdit[]): MigratedResource[] {
  const inState = instances.map(({ workspace, instance, way, steps, edit, restarts }) => {
    const several = request.workspaces.some((other) => other !== workspace && other.root === workspace.root);
    const applied = new Set([...(request.keeps === 'config' ? [] : steps), ...(edit?.followed.steps ?? [])]);
    const ids = way.steps.filter((step) => applied.has(step)).map(({ id }) => id);
    return {
      address: instance.address,
      steps: ids,
      firstUpdateRestarts: restarts,
      ...rootAmong(request.workspaces, workspace.root),
      ...(several && { workspace: instance.workspace }),
    };
  });
  const stateless = edits.filter(
    ({ edited }) => request.keeps !== 'state' && !edited.draft.sites.some(({ instance }) => instance),
  );
  return [
    ...inState,
    ...stateless.map(({ declared, edited }) => ({
      address: formatAddress(declared.resource.address),
      steps: edited.steps.map(({ id }) => id),
      firstUpdateRestarts: false,
    })),
  ];
}

async function migrateState(
  request: Request,
  workspace: Workspace,
  all: InstanceChange[],
  removed: Survey['removed'],
  files: FileChange[],
  reload: Reload,
  remarks: Remarks & Pick<Migration, 'unverified'>,
): Promise<StateChange[]> {
  const { root, name, state, configuration } = workspace;
  if (!state) return [];
  const instances = all.filter((change) => change.workspace === workspace);
  const edits = { ...stateEditsOf(request, state, instances), removed };
  if (configuration && instances.some(({ changed }) => changed)) {
    const isFollowed = instances.every(({ edit }) => edit?.followed === edit?.edited);
    const overlay = new Map(isFollowed ? files.map(({ path, after }) => [path, after]) : []);
    const migrated = (await reload(workspace, overlay, valuesIn(state, instances))) ?? configuration;
    const { outputs, notes } = changedOutputs(state, configuration, migrated);
    edits.outputs = outputs;
    remarks.notes.push(...notes);
    const probed = instances.map(withAnyAddress);
    if (probed.some((change, at) => change !== instances[at]))
      remarks.unverified.push(
        ...outputsThatDiffer(migrated, (await reload(workspace, overlay, valuesIn(state, probed))) ?? migrated),
      );
  }
  const after = editState(state, edits);
  return after === state.text ? [] : [{ root, workspace: name, before: state, after }];
}

/** An address without its keys, which is how a remark on a whole block gives it. */
const blockOf = (address: string | null): string | undefined => address?.replace(/\[("(\\.|[^"\\])*"|\d+)\]/g, '');

/** The harm that is foreseen for a guest whose migration stopped half way may only follow from that. */
function withoutConsequences(blockers: Remark[]): Remark[] {
  const causes = blockers.filter(({ rule }) => rule !== HARM_RULE);
  const follows = (harm: Remark): boolean =>
    causes.some(
      ({ address, root, location }) =>
        (root === undefined || root === harm.root) &&
        // An edit that was refused for one instance is missing from all of its block.
        (location ? blockOf(address) === blockOf(harm.address) : address === harm.address),
    );
  return blockers.filter((blocker) => blocker.rule !== HARM_RULE || !follows(blocker));
}

function originOf({ keeps }: Request, { roots, routed }: Survey): Release | undefined {
  const inState = routed.map(({ instance }) => instance.source);
  const origins =
    keeps === 'config' || inState.length === 0 ? roots.flatMap(({ sources }) => [...sources.values()]) : inState;
  return oldestOf(origins.filter(({ provider }) => provider === origins[0]?.provider));
}

/** A Terragrunt unit lays files of its own over a downloaded source. */
export function downloadedFiles({ root, configuration }: Workspace): string[] {
  return (configuration?.modules ?? []).flatMap(({ remote, dir, files }) => {
    const isOwn = (path: string): boolean => isInside(path, root) && relative(dir, dirname(path)) !== '';
    return remote ? files.map(({ path }) => path).filter((path) => !isOwn(path)) : [];
  });
}

export async function migrate(request: Request, reload: Reload): Promise<Migration> {
  const { keeps, target } = request;
  const whole = survey(request);
  const involved = whole.roots.filter(({ sources }) => sources.size > 0);
  if (involved.length === 0 && whole.blockers.length === 0) {
    const providers = request.routes.map(({ from }) => from).join(' or ');
    throw new InputError(
      `There is nothing to migrate to ${formatRelease(target)}: no resource here is one of ${providers}.`,
    );
  }
  const changesProvider = involved.some(({ sources }) =>
    [...sources.keys()].some(({ from }) => from !== target.provider),
  );
  const about = (root: SurveyedRoot, check: typeof pastTarget): Remark[] =>
    check(request, root).map((remark) => ({ ...remark, ...rootAmong(request.workspaces, root.dir) }));
  const refusals = involved.flatMap((root) => [...about(root, pastTarget), ...about(root, tooOldForCluster)]);

  // The other roots are worked out all the same, so that their blockers show too.
  const past = involved.filter((root) => pastTarget(request, root).length > 0).map(({ dir }) => dir);
  const found = past.length === 0 ? whole : survey(request, past);
  const workspaces = found.roots.flatMap((root) => root.workspaces);
  const [remarks, hcl]: [Remarks, Remarks] = [
    {
      blockers: factsOfAnotherCluster(found.routed),
      notes: [...found.roots.flatMap((root) => releaseNotes(request, root)), ...unlistedGuests(found)],
    },
    { blockers: found.unsettled, notes: [] },
  ];
  const drafts = new Drafts(workspaces.flatMap(({ configuration }) => configuration ?? []));
  for (const { parts } of request.routes) parts?.fold(request, found, drafts, remarks);
  const edits = editBlocks(request, found, drafts);
  const instances = migrateInstances(request, found.routed, edits, remarks);
  const files = finishConfiguration(request, found, edits, drafts, hcl);
  const states: StateChange[] = [];
  const unverified = instances.flatMap(possiblyPending);
  const stopped = (workspace: Workspace): boolean =>
    remarks.blockers.some(({ root = workspace.root }) => root === workspace.root);
  for (const workspace of workspaces.filter((workspace) => !stopped(workspace)))
    states.push(
      ...(await migrateState(request, workspace, instances, found.removed, files, reload, { ...remarks, unverified })),
    );

  // What stands in the way of the HCL does not stop the state, and what was done to the HCL is not kept.
  const blockers = withoutConsequences([
    ...(request.only?.blockers ?? []),
    ...whole.blockers,
    ...refusals,
    ...remarks.blockers,
    ...(keeps === 'state' ? [] : hcl.blockers),
  ]);
  const notes = [
    ...(keeps === 'state' ? hcl.blockers.map(asWarning) : hcl.notes),
    ...remarks.notes,
    ...(request.only?.notes ?? []),
  ];
  if (keeps !== 'state')
    notes.push(...workspaces.flatMap((each) => lastingLines(request, each)).map(({ note }) => note));
  for (const remark of [...blockers, ...notes]) remark.help = withoutAskingAgain(remark.help, workspaces[0]?.cluster);
  const resources = resourcesOf(request, instances, edits);
  const remote = new Set(workspaces.flatMap(downloadedFiles));
  return {
    from: originOf(request, whole),
    changesProvider,
    roots: involved.map(({ dir }) => dir),
    files: files.filter(({ path }) => !remote.has(path)),
    moduleFiles: files.filter(({ path }) => remote.has(path)),
    states,
    instances,
    resources,
    convertedIn: [...drafts.roots.convertedIn],
    unverified,
    blockers: withoutRepeats(blockers),
    notes: withoutRepeats(notes),
  };
}
