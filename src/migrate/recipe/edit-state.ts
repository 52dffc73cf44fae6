import { isDeepStrictEqual } from 'node:util';
import { formatAddress } from '../../hcl/address.ts';
import { editState, type InstanceEdit, type ResourceEdit, type StateEdits } from '../../terraform/state/edit.ts';
import type { ProviderAddress } from '../../terraform/state/provider-address.ts';
import { markedValue } from '../../terraform/state/sensitive-paths.ts';
import type { State, StateInstance, StateResource } from '../../terraform/state/state.ts';
import type { AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import { rootAmong, type Workspace } from '../engine/instances.ts';
import { type Message, type Remark, remarkOf } from '../engine/report.ts';
import type { ShownObject } from '../engine/state/edit-state.ts';
import { lengthOf, mapHolders } from './paths.ts';
import { BUILT_IN, isSame, parseSource, type ProviderSource } from './provider-source.ts';
import { type PlacedStep, type Recipe, type RecipeStep, Refusal, type TypeRecipe } from './recipe.ts';
import { secondRun, UNSETTLED } from './remarks.ts';

/** One object in state of a type that the recipe names, and what becomes of it. */
export interface RecipeObject extends ShownObject {
  workspace: Workspace;
  resource: StateResource;
  way: TypeRecipe;
  /** The steps that changed it. */
  steps: PlacedStep[];
  /** Its new attributes, as an expression sees them. */
  values: JsonObject;
}

export const sourceOfState = ({ host, source }: ProviderAddress): ProviderSource => parseSource(`${host}/${source}`);

/** HCL or state that was migrated alone names the new provider already. */
export const isConcerned = ({ from, to }: Recipe, source: ProviderSource): boolean =>
  isSame(source, from) || isSame(source, to);

export function wayOfState(recipe: Recipe, { mode, type, provider }: StateResource): TypeRecipe | undefined {
  return mode === 'managed' && isConcerned(recipe, sourceOfState(provider)) ? recipe.resources.get(type) : undefined;
}

const applied = (step: RecipeStep, attributes: JsonObject): JsonObject =>
  mapHolders(attributes, step.parent, (holder) => step.inState(holder, attributes)) as JsonObject;

/** A mark follows its value. Where a step gave that another shape, it covers the whole attribute. */
function movedMarks(step: RecipeStep, marks: AttributePath[], before: JsonObject, after: JsonObject): AttributePath[] {
  const moved = marks.flatMap((mark): AttributePath[] => {
    if (lengthOf(step.path, mark) === undefined) {
      // A value that leaves a marked block takes the mark along.
      const inner =
        lengthOf(
          mark.filter((it) => typeof it === 'string'),
          step.path,
        ) === undefined
          ? undefined
          : step.move?.(step.path);
      const leaves =
        inner &&
        lengthOf(
          mark.filter((it) => typeof it === 'string'),
          inner,
        ) === undefined;
      return leaves && markedValue(after, inner) !== undefined ? [mark, inner] : [mark];
    }
    const path = step.move ? step.move(mark) : mark;
    const isLost = path && markedValue(before, mark) !== undefined && markedValue(after, path) === undefined;
    const whole = isLost ? path.slice(0, lengthOf(step.path, path) ?? 0) : path;
    const stays = whole && whole.length > 0 && (!isLost || markedValue(after, whole) !== undefined);
    return [...(step.keepsOld ? [mark] : []), ...(stays ? [whole] : [])];
  });
  return [...new Map(moved.map((mark) => [JSON.stringify(mark), mark])).values()];
}

function migrateObject(
  stored: StateInstance,
  way: TypeRecipe,
  block: (rule: string, message: Message, step?: PlacedStep) => void,
): Pick<RecipeObject, 'attributes' | 'sensitivePaths' | 'steps' | 'values'> {
  let { attributes, sensitivePaths } = stored;
  let values = attributes;
  const steps: PlacedStep[] = [];
  let current: PlacedStep | undefined;
  try {
    for (current of way.steps) {
      const next = applied(current, attributes);
      if (isDeepStrictEqual(next, attributes)) continue;
      sensitivePaths = movedMarks(current, sensitivePaths, attributes, next);
      if (!current.isEncoding) values = values === attributes ? next : applied(current, values);
      attributes = next;
      steps.push(current);
    }
  } catch (error) {
    if (!(error instanceof Refusal) || !current) throw error;
    block(current.id, { message: error.message, help: error.help, path: current.path.join('.') }, current);
    return { attributes, sensitivePaths, steps, values };
  }
  const again = way.type === stored.address.type && steps.length > 0 ? stepThatRepeats(way, attributes) : undefined;
  if (again) block(...secondRun(again), again);
  return { attributes, sensitivePaths, steps, values };
}

/** The first step that changes or refuses an object which the recipe has migrated, if all together do not leave it as it is. */
function stepThatRepeats({ steps }: TypeRecipe, migrated: JsonObject): PlacedStep | undefined {
  let [attributes, first]: [JsonObject, PlacedStep | undefined] = [migrated, undefined];
  for (const step of steps) {
    try {
      attributes = applied(step, attributes);
    } catch (error) {
      if (error instanceof Refusal) return first ?? step;
      throw error;
    }
    if (!isDeepStrictEqual(attributes, migrated)) first ??= step;
  }
  return isDeepStrictEqual(attributes, migrated) ? undefined : first;
}

/** The objects of one workspace. What stands in their way is added to `blockers`. */
export function migrateObjects(
  recipe: Recipe,
  workspace: Workspace,
  workspaces: readonly Workspace[],
  blockers: Remark[],
): RecipeObject[] {
  const among = rootAmong(workspaces, workspace.root);
  return (workspace.state?.resources ?? []).flatMap((resource) => {
    const way = wayOfState(recipe, resource);
    if (!way) return [];
    return resource.instances.map((stored): RecipeObject => {
      const address = formatAddress(stored.address) + (stored.deposed ? ` (deposed object ${stored.deposed})` : '');
      const block = (rule: string, message: Message, step?: PlacedStep): void =>
        void blockers.push(remarkOf(rule, message, { address, location: step?.location, ...among }));
      if (stored.flat)
        block(UNSETTLED, {
          message: 'It is stored as Terraform 0.11 wrote it.',
          help: 'Run `terraform apply -refresh-only` first.',
        });
      const result = migrateObject(stored, way, block);
      // No schema is at hand to tell which text is a secret.
      const hides: ShownObject['hides'] = (value) =>
        typeof value === 'string' && !recipe.text.includes(JSON.stringify(value));
      return {
        workspace,
        resource,
        way,
        instance: { stored, address, ...among },
        changed: result.steps.length > 0,
        hides,
        ...result,
      };
    });
  });
}

/** A provider of the same name takes the place of the old one, with all its types. Another gets those that are listed. */
export function movesProvider(recipe: Recipe, source: ProviderSource, isListed: boolean): boolean {
  const { from, to } = recipe;
  return !isSame(from, to) && isSame(source, from) && (isListed || from.name === to.name);
}

function resourceEdit(recipe: Recipe, resource: StateResource): ResourceEdit {
  const [way, old, { to }] = [wayOfState(recipe, resource), sourceOfState(resource.provider), recipe];
  if (!movesProvider(recipe, old, way !== undefined)) return { type: way?.type };
  // The public registry keeps the name that this state has for it.
  const host = to.host ?? (old.host ? 'registry.terraform.io' : resource.provider.host);
  return { type: way?.type, providerSource: `${host}/${to.namespace}/${to.name}`, unconfigured: isSame(to, BUILT_IN) };
}

/** The text of the migrated state. */
export function editedState(
  recipe: Recipe,
  state: State,
  objects: RecipeObject[],
  outputs: StateEdits['outputs'],
): string {
  const instances = objects.map(
    ({ instance: { stored }, way, attributes, sensitivePaths, changed }): [StateInstance, InstanceEdit] => {
      const isMoved = way.type !== stored.address.type;
      // A provider may have taken an object past the recipe's version since, and what it has stored since then stays.
      const schemaVersion = isMoved ? way.schemaVersion : Math.max(way.schemaVersion ?? 0, stored.schemaVersion);
      const drops =
        way.dropsPrivate &&
        (changed ||
          isMoved ||
          schemaVersion !== stored.schemaVersion ||
          movesProvider(recipe, sourceOfState(stored.provider), true));
      return [stored, { attributes, sensitivePaths, schemaVersion, dropPrivate: drops, dropIdentity: drops }];
    },
  );
  const resources = new Map(state.resources.map((resource) => [resource, resourceEdit(recipe, resource)]));
  return editState(state, { resources, instances: new Map(instances), outputs });
}
