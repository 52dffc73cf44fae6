// A move of some types to a provider of another name. The old one stays for as long as anything uses it.
import type { Configuration } from '../../hcl/configuration.ts';
import { attributeOf, insertAt, remove } from '../../hcl/edit/body.ts';
import { DraftAttribute } from '../../hcl/edit/draft.ts';
import { locate } from '../../hcl/locate.ts';
import type { Module, Resource } from '../../hcl/module.ts';
import { constantOf, pathOf, providerNameOf } from '../../hcl/settings.ts';
import type { Block } from '../../hcl/syntax.ts';
import { attributeOf as writtenAttribute, attributesOf } from '../../hcl/walk.ts';
import type { Drafts } from '../engine/config/hcl-drafts.ts';
import { type Remark, remarkOf } from '../engine/report.ts';
import { wayOfBlock } from './edit-blocks.ts';
import { BUILT_IN, isSame, prefixOf, type ProviderSource, sourceIn } from './provider-source.ts';
import type { Recipe } from './recipe.ts';
import { PROVIDER_RULE } from './remarks.ts';
import { addRequirement, openConstraint, providerBlocks, removeRequirement, requirementsFor } from './requirements.ts';

const usersOf = (module: Module, source: ProviderSource): Resource[] =>
  [...module.resources.values()].filter((resource) => isSame(sourceIn(module, providerNameOf(resource)), source));

const leaving = (recipe: Recipe, module: Module): Resource[] =>
  usersOf(module, recipe.from).filter((resource) => wayOfBlock(recipe, module, resource));

/** Whether a module call hands a configuration of this provider on. */
function passes(module: Module, call: Block, source: ProviderSource): boolean {
  const map = writtenAttribute(call, 'providers')?.expression;
  return (
    map?.kind === 'object' &&
    map.entries.some(({ value }) => isSame(sourceIn(module, String(pathOf(value)?.[0])), source))
  );
}

function isStillUsed(recipe: Recipe, module: Module): boolean {
  const { from } = recipe;
  // A function, or a data source in a `check` block.
  const elsewhere = new RegExp(`provider::${from.name}::|\\bdata\\s+"${from.name}_`);
  return (
    usersOf(module, from).length > leaving(recipe, module).length ||
    providerBlocks(module, from).length > 0 ||
    [...module.calls.values()].some(({ block }) => passes(module, block, from)) ||
    module.files.some(({ text }) => elsewhere.test(text))
  );
}

/** A recipe does not know what becomes of a provider's settings, so the user has to give the new one its own. */
function unconfigured({ from, to }: Recipe, module: Module): Remark[] {
  const aliases = providerBlocks(module, to).map(({ block }) => constantOf(block, 'alias'));
  const blocks = providerBlocks(module, from).filter(
    ({ block }) =>
      block.items.length > attributesOf(block).filter(({ name }) => name === 'version').length &&
      !aliases.includes(constantOf(block, 'alias')),
  );
  const calls = [...module.calls.values()].filter(
    ({ block }) => passes(module, block, from) && !passes(module, block, to),
  );
  return [...blocks, ...calls].map(({ file, block }) => {
    const message = `This configures ${from.written}, and nothing does the same for ${to.written}.`;
    const help = `Add ${to.written} to required_providers, give it the like ${block.type === 'module' ? 'entry in providers' : 'provider block, with the same alias'}, and migrate again.`;
    return remarkOf(PROVIDER_RULE, { message, help }, { location: locate(file, block.start) });
  });
}

function pointAtProvider(recipe: Recipe, resource: Resource, name: string, drafts: Drafts): void {
  const isImplied = prefixOf(recipe.resources.get(resource.type)?.type ?? '') === name;
  for (const [at, { file, block }] of resource.written.entries()) {
    const draft = drafts.blockOf(file, block);
    const chosen = attributeOf(draft, 'provider');
    if (!drafts.isFirstVisit(draft)) continue;
    if (isSame(recipe.to, BUILT_IN)) remove(draft, chosen);
    else if (chosen) chosen.text = chosen.text.replace(/[\w-]+/, name);
    else if (!isImplied && at === 0) insertAt(draft, new DraftAttribute('provider', name), 0);
  }
}

/** Returns the configurations in which something moves. */
export function moveToProvider(
  recipe: Recipe,
  configurations: Configuration[],
  drafts: Drafts,
  blockers: Remark[],
): Configuration[] {
  const { from, to, version } = recipe;
  const moving = configurations.filter(({ modules }) => modules.some((module) => leaving(recipe, module).length > 0));
  const modules = moving.flatMap((configuration) => configuration.modules);
  const isNeeded = configurations.some((configuration) =>
    configuration.modules.some((module) => isStillUsed(recipe, module)),
  );
  for (const module of modules) {
    const [resources, [entry]] = [leaving(recipe, module), requirementsFor(module, to)];
    for (const resource of resources) pointAtProvider(recipe, resource, entry?.name ?? to.name, drafts);
    if (version !== undefined) {
      blockers.push(...unconfigured(recipe, module));
      if (resources.length > 0 && !entry) addRequirement(module, recipe, openConstraint(version), drafts, blockers);
    }
  }
  // An entry that is left in a downloaded module costs only a download.
  for (const module of isNeeded ? [] : modules.filter((each) => !each.remote || leaving(recipe, each).length > 0))
    for (const requirement of requirementsFor(module, from)) removeRequirement(requirement, drafts);
  return moving;
}
