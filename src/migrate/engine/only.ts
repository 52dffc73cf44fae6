// `--only`: which resources leave their provider in this run, and which stay on it.
import { resolve } from 'node:path';
import { formatAddress, formatModuleAddress, parseAddress, parseModuleAddress } from '../../hcl/address.ts';
import type { ModuleStep, ResourceAddress } from '../../hcl/address.ts';
import type { Configuration } from '../../hcl/configuration.ts';
import { locate } from '../../hcl/locate.ts';
import { type Module, type Resource, resourceKey } from '../../hcl/module.ts';
import type { ModuleNode } from '../../hcl/module-tree.ts';
import type { Release } from '../../providers/releases.ts';
import { providerOfType } from '../../providers/resource-types.ts';
import { InputError } from '../../util/errors.ts';
import { groupBy } from '../../util/group.ts';
import { shellWord } from '../../util/shell.ts';
import type { Workspace } from './instances.ts';
import { type Remark, remarkOf } from './report.ts';
import type { Route } from './route.ts';

const RULE = 'core/only';

type ResourceName = Pick<ResourceAddress, 'mode' | 'type' | 'name'>;

export interface Selection {
  /** Whether a resource stays on the old provider. Keys in the address make no difference. */
  stays: (address: ResourceAddress) => boolean;
  staysIn: (module: Pick<Module, 'dir'>, resource: ResourceName) => boolean;
  blockers: Remark[];
  notes: Remark[];
}

/** A block as one chain of module calls reaches it. */
interface Reached {
  address: ResourceAddress;
  module: Module;
  resource: Resource;
}

function reachedFrom({ module, children }: Pick<ModuleNode, 'module' | 'children'>, modules: ModuleStep[]): Reached[] {
  const own = [...module.resources.values()].map((resource) => {
    const { mode, type, name } = resource;
    return { address: { modules, mode, type, name }, module, resource };
  });
  return [...own, ...[...children].flatMap(([name, child]) => reachedFrom(child, [...modules, { name }]))];
}

const reachedIn = ({ root, modules }: Configuration): Reached[] =>
  reachedFrom({ module: root, children: modules[0]?.children ?? new Map<string, ModuleNode>() }, []);

const withoutKeys = (modules: ModuleStep[]): ModuleStep[] => modules.map(({ name }) => ({ name }));

const blockAddress = ({ modules, mode, type, name }: ResourceAddress): string =>
  formatAddress({ modules: withoutKeys(modules), mode, type, name });

const isUnder = (address: string, named: string): boolean => address === named || address.startsWith(`${named}.`);

function parseOnly(given: string): string {
  const text = given.trim();
  const [modules, resource] = [parseModuleAddress(text), parseAddress(text)];
  const whole = resource ? blockAddress(resource) : formatModuleAddress(withoutKeys(modules ?? []));
  if (!whole)
    throw new InputError(`--only ${given} is no address. Write TYPE.NAME, module.NAME or module.NAME.TYPE.NAME.`);
  if (whole === text) return whole;
  throw new InputError(
    `--only ${given} names one instance, and all instances of a block have one provider. Write --only ${whole}.`,
  );
}

function addressesIn({ state, configuration }: Workspace): ResourceAddress[] {
  return [
    ...(state?.resources ?? []),
    ...(configuration ? reachedIn(configuration).map(({ address }) => address) : []),
  ];
}

const hasCounterpart = (route: Route, { mode, type }: ResourceName): boolean =>
  mode === 'managed' && route.resources.has(type);

/** The flags that move everything which has a counterpart, by the root's own blocks and module calls. */
export function flagsForAllThatMoves(route: Route, workspaces: Workspace[]): string {
  const named = workspaces
    .flatMap(addressesIn)
    .filter((address) => hasCounterpart(route, address))
    .map((address) => (address.modules[0] ? `module.${address.modules[0].name}` : blockAddress(address)));
  return [...new Set(named)].map((address) => `--only ${shellWord(address)}`).join(' ');
}

/** An address that has moved already still matches, so that a command can be run twice. */
function refuseUnmatched(named: string[], route: Route, workspaces: Workspace[]): void {
  const known = workspaces.flatMap(addressesIn).flatMap((address) => {
    const [old] = [...route.resources].find(([, { targetType }]) => targetType === address.type) ?? [];
    const types = providerOfType(address.type) ? [address.type, old ?? address.type] : [];
    return types.map((type) => blockAddress({ ...address, type }));
  });
  const unmatched = named.find((each) => !known.some((address) => isUnder(address, each)));
  if (unmatched === undefined) return;
  const flags = flagsForAllThatMoves(route, workspaces);
  throw new InputError(`--only ${unmatched} matches no Proxmox resource.${flags && ` These would: ${flags}`}`);
}

/** A block is written once, so all the calls of its module move it, or none does. */
function calledTwice(reached: Reached[], stays: Selection['stays']): Remark[] {
  const blocks = groupBy(reached, ({ resource }) => `${resolve(resource.file.path)} ${resource.block.start}`);
  return [...blocks.values()].flatMap((calls) => {
    const [left, moving] = [
      calls.filter(({ address }) => stays(address)),
      calls.find(({ address }) => !stays(address)),
    ];
    if (!moving || left.length === 0) return [];
    const others = [...new Set(left.map(({ address }) => blockAddress(address)))];
    const { file, block } = moving.resource;
    return remarkOf(
      RULE,
      {
        message: `This block is also ${others.join(' and ')}, which --only does not name. A block has one provider in all the calls of its module.`,
        help: `Add ${others.map((address) => `--only ${shellWord(address)}`).join(' ')}. Or copy the module, and point the call that moves at the copy.`,
      },
      { address: blockAddress(moving.address), location: locate(file, block.start) },
    );
  });
}

export function select(only: string[], routes: readonly Route[], target: Release, workspaces: Workspace[]): Selection {
  const route = routes.find(({ from }) => from !== target.provider);
  if (!route) throw new InputError('--only is for --to bpg. A root module has one release of a provider.');
  const named = only.map(parseOnly);
  refuseUnmatched(named, route, workspaces);

  // In a named module, what has no counterpart stays.
  const isNamed = (address: ResourceAddress): boolean => {
    const whole = blockAddress(address);
    return named.some((each) => whole === each || (isUnder(whole, each) && hasCounterpart(route, address)));
  };
  const owned = workspaces.flatMap((workspace) => route.parts?.ownersIn(workspace) ?? []);
  named.push(...owned.filter(({ owner }) => isNamed(owner)).map(({ part }) => blockAddress(part)));
  const stays = (address: ResourceAddress): boolean => providerOfType(address.type) === route.from && !isNamed(address);

  const reached = workspaces.flatMap(({ configuration }) => (configuration ? reachedIn(configuration) : []));
  const keyOf = (module: Pick<Module, 'dir'>, name: ResourceName): string =>
    `${resolve(module.dir)} ${resourceKey(name)}`;
  const moving = new Set(
    reached.filter(({ address }) => !stays(address)).map((each) => keyOf(each.module, each.address)),
  );
  const left = [...new Set(workspaces.flatMap(addressesIn).filter(stays).map(blockAddress))];
  const note = {
    message: `These stay on Telmate: ${left.join(', ')}. Both providers need their credentials until they follow.`,
    help: 'Name more with --only, or leave the flag out to move the rest and take Telmate out.',
  };
  return {
    stays,
    staysIn: (module, resource) => providerOfType(resource.type) === route.from && !moving.has(keyOf(module, resource)),
    blockers: calledTwice(reached, stays),
    notes: left.length > 0 ? [remarkOf(RULE, note)] : [],
  };
}
