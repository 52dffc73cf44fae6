import { formatAddress, type ResourceAddress } from '../../hcl/address.ts';
import { providerNameOf } from '../../hcl/settings.ts';
import { exactVersionIn } from '../../terraform/version-constraint.ts';
import { InputError } from '../../util/errors.ts';
import { groupBy } from '../../util/group.ts';
import type { JsonObject } from '../../util/json.ts';
import type { FileChange } from '../engine/config/edit-config.ts';
import type { Workspace } from '../engine/instances.ts';
import { downloadedFiles, type Migration, type Reload, type StateChange, valuesIn } from '../engine/migrate.ts';
import { asWarning, type MigratedResource, type Remark, type Remarks, withoutRepeats } from '../engine/report.ts';
import { changedOutputs } from '../engine/state/outputs.ts';
import { idleSteps, unnamedChanges, unsettledIn } from './checks.ts';
import { findBlocks, type RecipeBlock } from './edit-blocks.ts';
import { blockKeyOf, editConfiguration } from './edit-config.ts';
import {
  editedState,
  isConcerned,
  migrateObjects,
  movesProvider,
  type RecipeObject,
  sourceOfState,
} from './edit-state.ts';
import { type ProviderSource, sourceIn } from './provider-source.ts';
import type { Recipe, RecipeRequest } from './recipe.ts';
import { PROVIDER_RULE, TYPE_RULE } from './remarks.ts';
import { lockedVersion, requirementsFor } from './requirements.ts';

export interface RecipeMigration extends Migration {
  objects: RecipeObject[];
}

export const releaseName = ({ written }: ProviderSource, version: string | undefined): string =>
  version ? `${written}@${version}` : written;

/** The provider of each resource and requirement, in state and in HCL. */
function sourcesIn({ from, to }: Recipe, { state, configuration }: Workspace): ProviderSource[] {
  const inHcl = (configuration?.modules ?? []).flatMap((module) => [
    ...[...module.resources.values()].map((resource) => sourceIn(module, providerNameOf(resource))),
    ...[from, to].filter((source) => requirementsFor(module, source).length > 0),
  ]);
  return [...inHcl, ...(state?.resources ?? []).map(({ provider }) => sourceOfState(provider))];
}

function originOf({ from }: Recipe, workspaces: Workspace[]): string {
  const versions = workspaces.flatMap(({ configuration }) => {
    const constraints = configuration?.modules.flatMap((module) => requirementsFor(module, from)) ?? [];
    return (
      (configuration && lockedVersion(configuration, from)) ??
      constraints.flatMap(({ constraint = '' }) => exactVersionIn(constraint) ?? [])
    );
  });
  return releaseName(from, versions[0]);
}

async function migrateState(
  recipe: Recipe,
  workspace: Workspace,
  objects: RecipeObject[],
  files: FileChange[],
  reload: Reload,
  notes: Remark[],
): Promise<StateChange[]> {
  const { root, name, state, configuration } = workspace;
  if (!state) return [];
  let outputs: Map<string, JsonObject> | undefined;
  if (configuration?.root.outputs.size && objects.some(({ changed }) => changed)) {
    const current = objects.filter(({ instance }) => !instance.stored.deposed);
    const values = new Map(
      current.map(({ instance, way, values }) => [
        formatAddress({ ...instance.stored.address, type: way.type }),
        values,
      ]),
    );
    const stored = valuesIn(state);
    const valuesOf = (address: ResourceAddress): JsonObject | undefined =>
      values.get(formatAddress(address)) ?? stored(address);
    const migrated = await reload(workspace, new Map(files.map(({ path, after }) => [path, after])), valuesOf);
    const changed = changedOutputs(state, configuration, migrated ?? configuration, 'the recipe changes what it reads');
    outputs = changed.outputs;
    notes.push(...changed.notes);
  }
  const after = editedState(recipe, state, objects, outputs);
  return after === state.text ? [] : [{ root, workspace: name, before: state, after }];
}

function resourcesOf(
  { recipe, keeps, workspaces }: RecipeRequest,
  objects: RecipeObject[],
  blocks: Map<string, RecipeBlock>,
): MigratedResource[] {
  const stateless = new Set(keeps === 'state' ? [] : blocks.values());
  const inState = objects.map((object) => {
    const {
      workspace,
      instance: { address, root, stored },
      way,
    } = object;
    const block = blocks.get(blockKeyOf(object));
    if (block) stateless.delete(block);
    const steps = way.steps.filter((step) => object.steps.includes(step) || block?.steps.has(step)).map(({ id }) => id);
    if (way.type !== stored.address.type || (way.schemaVersion ?? 0) > stored.schemaVersion) steps.push(TYPE_RULE);
    if (movesProvider(recipe, sourceOfState(stored.provider), true)) steps.push(PROVIDER_RULE);
    const several = workspaces.some((other) => other !== workspace && other.root === workspace.root);
    return {
      address,
      steps: [...new Set(steps)],
      firstUpdateRestarts: false,
      ...(root && { root }),
      ...(several && { workspace: workspace.name }),
    };
  });
  const inHcl = [...stateless].map(({ address, steps, way, resource }) => ({
    address,
    steps: [...new Set([...steps].map(({ id }) => id)), ...(way.type === resource.type ? [] : [TYPE_RULE])],
    firstUpdateRestarts: false,
  }));
  return [...inState, ...inHcl];
}

/** Works out the state and the HCL that a recipe makes, whichever is kept. */
export async function migrateByRecipe(request: RecipeRequest, reload: Reload): Promise<RecipeMigration> {
  const { recipe, keeps } = request;
  const sources = new Map(request.workspaces.map((workspace) => [workspace, sourcesIn(recipe, workspace)]));
  const roots = [
    ...new Set(
      request.workspaces
        .filter((each) => sources.get(each)?.some((source) => isConcerned(recipe, source)))
        .map(({ root }) => root),
    ),
  ];
  if (roots.length === 0)
    throw new InputError(
      `There is nothing to migrate with ${recipe.path}: no resource here is one of ${recipe.from.written}.`,
    );
  const workspaces = request.workspaces.filter(({ root }) => roots.includes(root));

  const remarks: Remarks = {
    blockers: workspaces.flatMap((each) => unsettledIn(recipe, each, request.workspaces)),
    notes: [],
  };
  const hcl: Remarks = { blockers: [], notes: [] };
  const objects = workspaces.flatMap((each) => migrateObjects(recipe, each, request.workspaces, remarks.blockers));
  const blocks = findBlocks(recipe, workspaces);
  const files = editConfiguration(
    request,
    workspaces.flatMap(({ configuration }) => configuration ?? []),
    [...blocks.values()],
    objects,
    hcl,
  );
  const states: StateChange[] = [];
  const byWorkspace = groupBy(objects, ({ workspace }) => workspace);
  for (const workspace of remarks.blockers.length === 0 ? workspaces : [])
    states.push(
      ...(await migrateState(recipe, workspace, byWorkspace.get(workspace) ?? [], files, reload, remarks.notes)),
    );
  if (states.length + files.length > 0)
    remarks.notes.push(...idleSteps(objects, [...blocks.values()]), ...unnamedChanges(recipe, workspaces));

  const remote = new Set(workspaces.flatMap(downloadedFiles));
  return {
    from: originOf(recipe, workspaces),
    changesProvider:
      [...objects, ...blocks.values()].some(({ way, resource }) => way.type !== resource.type) ||
      [...sources.values()].flat().some((source) => movesProvider(recipe, source, false)) ||
      objects.some(({ resource }) => movesProvider(recipe, sourceOfState(resource.provider), true)),
    roots,
    files: files.filter(({ path }) => !remote.has(path)),
    moduleFiles: files.filter(({ path }) => remote.has(path)),
    states,
    instances: [],
    objects,
    resources: resourcesOf(request, objects, blocks),
    unverified: [],
    // What stands in the way of the HCL does not stop the state.
    blockers: withoutRepeats([...remarks.blockers, ...(keeps === 'state' ? [] : hcl.blockers)]),
    notes: withoutRepeats([...(keeps === 'state' ? hcl.blockers.map(asWarning) : hcl.notes), ...remarks.notes]),
  };
}
