import { formatAddress } from '../../hcl/address.ts';
import type { Placed } from '../../hcl/declaration.ts';
import type { DraftBlock } from '../../hcl/edit/draft.ts';
import { printItems } from '../../hcl/edit/print.ts';
import { locate } from '../../hcl/locate.ts';
import { type Module, type Resource, resourceKey } from '../../hcl/module.ts';
import type { Scope } from '../../hcl/scope.ts';
import { providerNameOf } from '../../hcl/settings.ts';
import { type AttributePath, formatPath } from '../../util/attribute-path.ts';
import { remembered } from '../../util/memo.ts';
import type { Drafts } from '../engine/config/hcl-drafts.ts';
import { editIgnoreChanges } from '../engine/config/references/ignore-changes.ts';
import type { Workspace } from '../engine/instances.ts';
import { type Message, type Remark, remarkOf } from '../engine/report.ts';
import { isConcerned } from './edit-state.ts';
import { editHolders } from './holders.ts';
import { lengthOf, movedBy, namesOf } from './paths.ts';
import { sourceIn } from './provider-source.ts';
import type { Holder, PlacedStep, Recipe, RecipeStep, TypeRecipe } from './recipe.ts';
import { secondRun, TYPE_RULE } from './remarks.ts';

/** A `resource` block of a type that the recipe names. */
export interface RecipeBlock {
  resource: Resource;
  way: TypeRecipe;
  address: string;
  /** Several, if they link to one file. */
  modules: Module[];
  /** One for each instance, in every root and workspace. */
  scopes: Scope[];
  /** The steps that changed it. */
  steps: Set<PlacedStep>;
}

export const keyOf = ({ file, block }: Placed): string => `${file.path} ${block.start}`;

export function wayOfBlock(recipe: Recipe, module: Module, resource: Resource): TypeRecipe | undefined {
  const way = resource.mode === 'managed' ? recipe.resources.get(resource.type) : undefined;
  return way && isConcerned(recipe, sourceIn(module, providerNameOf(resource))) ? way : undefined;
}

/** By `keyOf`. A block that several roots read is there once. */
export function findBlocks(recipe: Recipe, workspaces: readonly Workspace[]): Map<string, RecipeBlock> {
  const blocks = new Map<string, RecipeBlock>();
  for (const configuration of workspaces.flatMap((workspace) => workspace.configuration ?? [])) {
    const addresses = new Map(
      configuration.blocks().map((resource) => [keyOf(resource), formatAddress(resource.address)]),
    );
    for (const module of configuration.modules) {
      for (const resource of module.resources.values()) {
        const way = wayOfBlock(recipe, module, resource);
        if (!way) continue;
        const address = addresses.get(keyOf(resource)) ?? `${resource.type}.${resource.name}`;
        const found = remembered(blocks, keyOf(resource), (): RecipeBlock => ({
          resource,
          way,
          address,
          modules: [],
          scopes: [],
          steps: new Set(),
        }));
        found.modules.push(module);
      }
    }
    for (const instance of configuration.instances()) blocks.get(keyOf(instance))?.scopes.push(instance.scope);
  }
  return blocks;
}

/** Terraform ignores one key of a map only where it is written as an index, so that spelling stays. */
function ignoredText(steps: readonly RecipeStep[], path: AttributePath, written: string): string | undefined {
  const moved = movedBy(steps, path);
  const entersObject = steps.some((step, at) => {
    const before = step.makesObject && movedBy(steps.slice(0, at), path);
    return before && lengthOf(step.path, before) === before.length - 1;
  });
  const [key] = /\["(?:\\.|[^"\\])*"\]$/.exec(written) ?? [];
  if (!moved) return undefined;
  const isKey =
    key &&
    !entersObject &&
    moved.length > 1 &&
    moved.at(-1) === path.at(-1) &&
    typeof moved.at(-2) === typeof path.at(-2);
  return isKey && formatPath(moved) !== formatPath(path) ? formatPath(moved.slice(0, -1)) + key : formatPath(moved);
}

/** Returns the steps that changed `body`. */
function runSteps(
  found: RecipeBlock,
  { file }: Placed,
  body: DraftBlock,
  isOverride: boolean,
  refuseFor: (step: PlacedStep) => Holder['refuse'],
): PlacedStep[] {
  const { way, resource, scopes } = found;
  let text = printItems([body]);
  return way.steps.filter((step, at) => {
    // The block that it overrides gets the default.
    if (!step.inHcl || (isOverride && step.id === 'recipe/default' && step.parent.length === 0)) return false;
    const later = movedBy(way.steps.slice(at + 1), step.path);
    const runsOnce = way.type !== resource.type || !later || namesOf(later).join() !== step.path.join();
    editHolders(
      step,
      { body, scopes, isObject: false, isJson: file.json !== undefined, runsOnce, refuse: refuseFor(step) },
      step.parent,
    );
    const before = text;
    text = printItems([body]);
    return text !== before;
  });
}

/** Edits the drafts of a block, and of those that override it. */
export function editBlock(found: RecipeBlock, drafts: Drafts, blockers: Remark[]): void {
  const { resource, way, address, modules } = found;
  const isMoved = way.type !== resource.type;
  for (const [index, placed] of resource.written.entries()) {
    const body = drafts.blockOf(placed.file, placed.block);
    const block = (rule: string, message: Message, start = body.start): void =>
      void blockers.push(
        remarkOf(rule, message, { address, location: locate(placed.file, start < 0 ? body.start : start) }),
      );
    const known = blockers.length;
    const steps = runSteps(
      found,
      placed,
      body,
      index > 0,
      (step) => (at, message) => block(step.id, { ...message, path: step.path.join('.') }, at.start),
    );
    for (const step of steps) found.steps.add(step);
    if (!isMoved && steps.length > 0 && blockers.length === known) {
      const [text, refusing] = [printItems([body]), [] as PlacedStep[]];
      const [again] = runSteps(found, placed, body, index > 0, (step) => () => void refusing.push(step));
      const repeated = (printItems([body]) === text ? undefined : again) ?? refusing[0];
      if (repeated) block(...secondRun(repeated));
    }
    editIgnoreChanges(body, (path, written) => ignoredText(way.steps, path, written));
    if (!isMoved) continue;
    body.labels = body.labels.with(0, way.type);
    if (index === 0 && modules.some(({ resources }) => resources.has(resourceKey({ ...resource, type: way.type }))))
      block(TYPE_RULE, {
        message: `It would become ${way.type}.${resource.name}, and the module has one of that name.`,
        help: 'Rename one, with `terraform state mv`, and migrate again.',
      });
  }
}
