// What the state, the HCL and the recipe show of each other, without a provider.
import { formatAddress } from '../../hcl/address.ts';
import { locate } from '../../hcl/locate.ts';
import { groupBy } from '../../util/group.ts';
import { rootAmong, type Workspace } from '../engine/instances.ts';
import { type Remark, remarkOf, warningOf } from '../engine/report.ts';
import { type RecipeBlock, wayOfBlock } from './edit-blocks.ts';
import { movesProvider, type RecipeObject, sourceOfState, wayOfState } from './edit-state.ts';
import { movedBy, namesOf, valuesAt } from './paths.ts';
import type { Recipe } from './recipe.ts';
import { PROVIDER_RULE, TYPE_RULE, UNSETTLED } from './remarks.ts';

/** Resources whose state and HCL the recipe would part, or that would get the address of another. */
export function unsettledIn(
  recipe: Recipe,
  { root, state, configuration }: Workspace,
  workspaces: readonly Workspace[],
): Remark[] {
  const resources = (state?.resources ?? []).filter(({ mode }) => mode === 'managed');
  const byNewAddress = groupBy(resources, (resource) =>
    formatAddress({ ...resource, type: wayOfState(recipe, resource)?.type ?? resource.type }),
  );
  return resources.flatMap((resource) => {
    const way = wayOfState(recipe, resource);
    const declared = recipe.resources.has(resource.type) ? configuration?.find(resource) : undefined;
    const unread = configuration?.unresolvedCalls.find(({ names }) =>
      names.every((name, at) => resource.modules[at]?.name === name),
    );
    const place = declared ?? unread;
    const refuse = (rule: string, message: string, help: string): Remark =>
      remarkOf(
        rule,
        { message, help },
        {
          address: formatAddress(resource),
          location: place && locate(place.file, place.block.start),
          ...rootAmong(workspaces, root),
        },
      );
    if (declared && !way !== !wayOfBlock(recipe, declared.module, declared)) {
      const message = `The state has it under ${resource.provider.source}, and the HCL under another provider. The recipe would migrate only one of them.`;
      return refuse(
        PROVIDER_RULE,
        message,
        'Make them agree, with `terraform state replace-provider`, and migrate again.',
      );
    }
    if (way && unread)
      return refuse(
        UNSETTLED,
        'It is in the state, and its module is not in the HCL that tfpx can read.',
        'Run `terraform get`, or give the source of the module with --var. Then migrate again.',
      );
    const address = formatAddress({ ...resource, type: way?.type ?? resource.type });
    if (way && way.type !== resource.type && (byNewAddress.get(address)?.length ?? 0) > 1)
      return refuse(
        TYPE_RULE,
        `The state would hold ${address} twice.`,
        'Rename one, with `terraform state mv`, and migrate again.',
      );
    return [];
  });
}

/** A misspelt name would do nothing, and say nothing. */
export function idleSteps(objects: RecipeObject[], blocks: RecipeBlock[]): Remark[] {
  return [...groupBy(objects, ({ way }) => way)].flatMap(([{ steps }, ofType]) =>
    steps.flatMap((step, at) => {
      const isUsed =
        ofType.some((object) => object.steps.includes(step)) || blocks.some((block) => block.steps.has(step));
      const now = namesOf(movedBy(steps.slice(at), step.path) ?? []);
      const isThere = (names: string[]): boolean =>
        ofType.some(({ attributes }) => valuesAt(attributes, names).length > 0);
      // Where no object has the block, none could have its attribute.
      const couldBe =
        step.path.length === 1 ||
        ofType.some(({ attributes }) => valuesAt(attributes, step.path.slice(0, -1)).flat().some(Boolean));
      if (isUsed || !couldBe || (now.length > 0 && isThere(now))) return [];
      const message = `No ${ofType[0]?.resource.type} in the state or the HCL has ${step.path.join('.')}, so this step did nothing.`;
      return warningOf(step.id, { message, help: 'Check its spelling.' }, { location: step.location });
    }),
  );
}

/** What leaves the state or moves in it, though no step names it. */
export function unnamedChanges(recipe: Recipe, workspaces: readonly Workspace[]): Remark[] {
  const carried = workspaces
    .flatMap(({ state }) => state?.resources ?? [])
    .filter(
      (resource) =>
        resource.mode === 'managed' &&
        !wayOfState(recipe, resource) &&
        movesProvider(recipe, sourceOfState(resource.provider), false),
    );
  const types = [...new Set(carried.map(({ type }) => type))];
  if (types.length === 0) return [];
  const message = `${recipe.to.written} takes the place of ${recipe.from.written}, so these types go to it as they are: ${types.join(', ')}.`;
  return [
    warningOf(PROVIDER_RULE, {
      message,
      help: 'If it has other attributes for one, give that type steps in the recipe.',
    }),
  ];
}
