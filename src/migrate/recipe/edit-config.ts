import { parseAddress } from '../../hcl/address.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { printFile } from '../../hcl/edit/print.ts';
import { blocksIn, type Module, resourceKey } from '../../hcl/module.ts';
import { attributeOf } from '../../hcl/walk.ts';
import { groupBy } from '../../util/group.ts';
import { remembered } from '../../util/memo.ts';
import { textOf } from '../../util/span.ts';
import { changedFiles, type FileChange } from '../engine/config/edit-config.ts';
import { Drafts } from '../engine/config/hcl-drafts.ts';
import { generatedFiles } from '../engine/config/json-files.ts';
import { type Changes, rewriteReferences } from '../engine/config/references/files.ts';
import type { Renames } from '../engine/config/references/renames.ts';
import { unreadHcl } from '../engine/config/unreachable-hcl.ts';
import { unusedVariables } from '../engine/config/unused-variables.ts';
import type { Remarks } from '../engine/report.ts';
import { editBlock, keyOf, type RecipeBlock, wayOfBlock } from './edit-blocks.ts';
import { isConcerned, type RecipeObject } from './edit-state.ts';
import { moveToProvider } from './move-provider.ts';
import { prefixOf, sourceIn } from './provider-source.ts';
import type { PlacedStep, Recipe, RecipeRequest } from './recipe.ts';
import { renamesFor } from './references.ts';
import { moveConstraints } from './requirements.ts';

/** The key of the block that declares an object. */
export function blockKeyOf({ workspace, instance }: RecipeObject): string {
  const found = workspace.configuration?.find(instance.stored.address);
  return found ? keyOf(found) : '';
}

/** `mayLag`: the state may have been migrated alone, and then says nothing of the references. */
function changesOf(
  recipe: Recipe,
  modules: Module[],
  blocks: RecipeBlock[],
  objects: RecipeObject[],
  mayLag: boolean,
): Changes {
  const renames = new Map<string, Map<string, Renames>>();
  const inModule = ({ dir }: Module): Map<string, Renames> =>
    remembered(renames, dir, () => new Map<string, Renames>());
  const [byBlock, alike] = [groupBy(objects, blockKeyOf), new Map<string, Renames>()];
  for (const { resource, way, modules: holders, steps } of blocks) {
    const stored = byBlock.get(keyOf(resource)) ?? [];
    const isOld = (step: PlacedStep): boolean => way.type !== resource.type || steps.has(step);
    const mayBeOld = (step: PlacedStep): boolean =>
      mayLag || stored.length === 0 || stored.some((object) => object.steps.includes(step));
    const key = [resource.type, ...way.steps.flatMap((step) => [isOld(step), mayBeOld(step)])].join();
    const found = remembered(alike, key, () => renamesFor(way.steps, { isOld, mayBeOld }));
    if (found.size > 0) for (const module of holders) inModule(module).set(`${resource.type}.${resource.name}`, found);
  }
  const stays = (module: Module, type: string, name: string): boolean => {
    const declared = module.resources.get(resourceKey({ mode: 'managed', type, name }));
    return declared ? !wayOfBlock(recipe, module, declared) : !isConcerned(recipe, sourceIn(module, prefixOf(type)));
  };
  // The provisioners of a `removed` block read the object that is still in state.
  for (const module of modules) {
    for (const { file, block } of blocksIn(module, 'removed')) {
      const from = attributeOf(block, 'from')?.expression;
      const { type = '', name = '' } = (from && parseAddress(textOf(from, file.text))) ?? {};
      const way = recipe.resources.get(type);
      if (way && !stays(module, type, name))
        inModule(module).set(
          `${type}.${name}`,
          renamesFor(way.steps, { isOld: () => way.type !== type, mayBeOld: () => true }),
        );
    }
  }
  const types = [...recipe.resources].flatMap(([old, { type }]) => (old === type ? [] : [[old, type] as const]));
  return { renames, types: new Map(types), stays, subject: 'resource or block' };
}

/** Edits the blocks, the requirements and every reference. Returns the files that change, downloaded ones too. */
export function editConfiguration(
  { recipe, keeps }: RecipeRequest,
  configurations: Configuration[],
  blocks: RecipeBlock[],
  objects: RecipeObject[],
  remarks: Remarks,
): FileChange[] {
  const drafts = new Drafts(configurations);
  const modules = configurations.flatMap((configuration) => configuration.modules);
  for (const block of blocks) editBlock(block, drafts, remarks.blockers);
  const moved =
    recipe.from.name === recipe.to.name
      ? configurations
      : moveToProvider(recipe, configurations, drafts, remarks.blockers);
  for (const configuration of moved) moveConstraints(recipe, configuration, drafts, remarks.blockers);

  const texts = new Map(drafts.files.map((file) => [file.source.path, printFile(file)]));
  const mayLag = keeps === 'config' || drafts.files.some(({ source }) => texts.get(source.path) !== source.text);
  const changes = changesOf(recipe, modules, blocks, objects, mayLag);
  const keepsOutputs = objects.some(({ changed }) => changed);
  const [found, unedited]: [Remarks, Remarks] = [
    { blockers: [], notes: [] },
    { blockers: [], notes: [] },
  ];
  rewriteReferences(configurations, texts, changes, keepsOutputs, found);
  // In an edited block only the block's line is known. The files as they are tell that of the reference.
  if (found.blockers.length > 0) rewriteReferences(configurations, new Map(), changes, keepsOutputs, unedited);
  remarks.blockers.push(...(unedited.blockers.length === found.blockers.length ? unedited : found).blockers);
  const files = changedFiles(modules, drafts, texts);
  if (files.length > 0) remarks.notes.push(...found.notes);
  for (const configuration of configurations)
    remarks.notes.push(
      ...unreadHcl(configuration, recipe.from.written),
      ...unusedVariables(configuration, texts),
      ...generatedFiles(configuration, texts),
    );
  return files;
}
