import type { Configuration } from '../../hcl/configuration.ts';
import { attributeOf, blocksOf, insert, insertAbove, insertAt, remove, setAttribute } from '../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../hcl/edit/draft.ts';
import { isUntouched } from '../../hcl/edit/print.ts';
import { quote } from '../../hcl/edit/source-text.ts';
import { isOverride } from '../../hcl/file-names.ts';
import { locate } from '../../hcl/locate.ts';
import { blocksIn, type Module } from '../../hcl/module.ts';
import { constantOf, providerNameOf, type RequiredProvider, requiredProviders } from '../../hcl/settings.ts';
import { satisfies, versionsIn } from '../../terraform/version-constraint.ts';
import type { Drafts } from '../engine/config/hcl-drafts.ts';
import { constraintFor, draftOf, withFields } from '../engine/config/requirements.ts';
import { type Remark, remarkOf } from '../engine/report.ts';
import { isSame, parseSource, type ProviderSource, sourceIn } from './provider-source.ts';
import type { Recipe } from './recipe.ts';
import { PROVIDER_RULE } from './remarks.ts';

export const requirementsFor = (module: Module, source: ProviderSource): RequiredProvider[] =>
  requiredProviders(module).filter(({ name }) => isSame(sourceIn(module, name), source));

export const lockedVersion = ({ lockedProviders }: Configuration, wanted: ProviderSource): string | undefined =>
  lockedProviders.find(({ source }) => isSame(parseSource(source), wanted))?.version;

export const providerBlocks = (module: Module, source: ProviderSource): ReturnType<typeof blocksIn> =>
  blocksIn(module, 'provider').filter(({ block }) => isSame(sourceIn(module, block.labels[0] ?? ''), source));

const isAtLeast = (version: string, wanted: string): boolean =>
  version === wanted || satisfies(version, `>= ${wanted}`);

/** Adds an entry to the module's `required_providers`, and the blocks around it where it has none. */
export function addRequirement(
  module: Module,
  { to }: Recipe,
  constraint: string,
  drafts: Drafts,
  blockers: Remark[],
): void {
  const taken = requiredProviders(module).find(({ name }) => name === to.name);
  if (taken) {
    const message = `The name ${to.name} stands for another provider here.`;
    const help = `Add ${to.written} to required_providers under another name, and migrate again.`;
    return void blockers.push(
      remarkOf(PROVIDER_RULE, { message, help }, { location: locate(taken.file, taken.attribute.start) }),
    );
  }
  const files = module.files.filter(({ path }) => !isOverride(path)).map((file) => drafts.fileOf(file));
  const settings = files.flatMap((file) => blocksOf(file, 'terraform'));
  let [list] = settings.flatMap((block) => blocksOf(block, 'required_providers'));
  if (!list) {
    list = new DraftBlock('required_providers');
    const [file, made] = [files.find(({ items }) => items.length > 0), new DraftBlock('terraform', [list])];
    if (settings[0]) insert(settings[0], list);
    else if (file) insertAbove(file, made, file.items[0] as DraftBlock);
  }
  // Each root that calls the module comes by here.
  if (attributeOf(list, to.name)) return;
  const entry = new DraftAttribute(to.name, '{}');
  entry.text = withFields(entry, { source: to.written, version: constraint });
  insertAt(list, entry, list.items.length);
}

/** Takes an entry out, and each block that held nothing else. */
export function removeRequirement(requirement: RequiredProvider, drafts: Drafts): void {
  const [file, entry] = [drafts.fileOf(requirement.file), draftOf(drafts, requirement)];
  for (const settings of blocksOf(file, 'terraform')) {
    const list = blocksOf(settings, 'required_providers').find(({ items }) => entry && items.includes(entry));
    if (!list) continue;
    remove(list, entry);
    if (list.items.length === 0) remove(settings, list);
    if (settings.items.length === 0) remove(file, settings);
  }
}

/** Makes every constraint ask for the recipe's release. None goes back to it from a later one. */
export function moveConstraints(
  recipe: Recipe,
  configuration: Configuration,
  drafts: Drafts,
  blockers: Remark[],
): void {
  const { from, to, version } = recipe;
  if (version === undefined) return;
  const isReplaced = !isSame(from, to) && from.name === to.name;
  const locked = lockedVersion(configuration, to);
  const isAhead = locked !== undefined && locked !== version && isAtLeast(locked, version);
  const suits = (constraint: string): boolean =>
    (isAhead && satisfies(locked, constraint)) ||
    constraint
      .split(',')
      .some((term) => !/<|!=/.test(term) && versionsIn(term).some((floor) => isAtLeast(floor, version)));
  const entriesOf = (module: Module): RequiredProvider[] => [
    ...requirementsFor(module, to),
    ...(isReplaced ? requirementsFor(module, from) : []),
  ];
  const isPinned =
    isAhead || configuration.modules.some((module) => entriesOf(module).some(({ constraint }) => constraint));

  for (const module of configuration.modules) {
    const isRoot = module.dir === configuration.root.dir;
    const isLeftAlone =
      module.remote &&
      !isRoot &&
      [...module.resources.values()].every(({ file, block }) => isUntouched(drafts.blockOf(file, block)));
    const moved = (constraint: string, isOld: boolean): string =>
      !isOld && (suits(constraint) || (isLeftAlone && satisfies(version, `${constraint}, ${version}`)))
        ? constraint
        : constraintFor(constraint, version, isRoot);
    const entries = entriesOf(module);
    for (const entry of entries) {
      const [isOld, draft] = [!isSame(sourceIn(module, entry.name), to), draftOf(drafts, entry)];
      const constraint = entry.constraint
        ? moved(entry.constraint, isOld)
        : isRoot && !isPinned
          ? openConstraint(version)
          : undefined;
      if (!draft || (!isOld && constraint === entry.constraint)) continue;
      draft.text = withFields(draft, { source: isOld || !entry.source ? to.written : undefined, version: constraint });
    }
    for (const { file, block } of [
      ...providerBlocks(module, to),
      ...(isReplaced ? providerBlocks(module, from) : []),
    ]) {
      const constraint = constantOf(block, 'version');
      const isOld = !isSame(sourceIn(module, block.labels[0] ?? ''), to);
      if (typeof constraint === 'string')
        setAttribute(drafts.blockOf(file, block), 'version', quote(moved(constraint, isOld)));
    }
    // Without an entry, a name stands for HashiCorp's provider, in any release.
    const uses = (source: ProviderSource): boolean =>
      providerBlocks(module, source).length > 0 ||
      [...module.resources.values()].some((resource) => isSame(sourceIn(module, providerNameOf(resource)), source));
    const needsEntry = (isReplaced && uses(from)) || (!isPinned && !module.remote && uses(to));
    if (entries.length === 0 && needsEntry) addRequirement(module, recipe, openConstraint(version), drafts, blockers);
  }
}

/** For HCL that had no constraint. Terraform selects a pre-release only by its exact number. */
export const openConstraint = (version: string): string => (version.includes('-') ? version : `>= ${version}`);
