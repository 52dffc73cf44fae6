// A move in stages. While a module has resources of both providers, each has its own local name, requirement and
// `provider` blocks. When the last resource has moved, the old ones go and the new provider takes the old name.
import { resolve } from 'node:path';
import type { Configuration } from '../../../hcl/configuration.ts';
import { attributeOf, blocksOf, insertAt, remove } from '../../../hcl/edit/body.ts';
import { DraftAttribute, type DraftBlock, type DraftBody, type DraftItem } from '../../../hcl/edit/draft.ts';
import { objectText, sourceOf } from '../../../hcl/edit/source-text.ts';
import { locate } from '../../../hcl/locate.ts';
import { blocksIn, type Module } from '../../../hcl/module.ts';
import type { ModuleNode } from '../../../hcl/module-tree.ts';
import { constantOf, type RequiredProvider, requiredProviders } from '../../../hcl/settings.ts';
import { nameOf } from '../../../hcl/walk.ts';
import type { Release } from '../../../providers/releases.ts';
import { providerOfType } from '../../../providers/resource-types.ts';
import type { Selection } from '../only.ts';
import { remarkOf, warningOf, type Remarks } from '../report.ts';
import type { Route } from '../route.ts';
import { Drafts } from './hcl-drafts.ts';
import { constraintFor, moveRequirements, requirementsOf, sourceFor, withFields } from './requirements.ts';

/** The local name that the resource types of both providers imply. */
const IMPLIED = 'proxmox';
const RULE = 'core/provider-requirement';

interface Move {
  route: Route;
  source: Release;
  target: Release;
  only?: Selection;
}

/** What becomes of one module's providers. With `swap`, the old requirement simply becomes the new one. */
interface Fate extends Pick<ModuleNode, 'module' | 'children'> {
  action: 'keep' | 'add' | 'merge' | 'swap';
  old: RequiredProvider;
  /** The new provider's requirement, if it is there already. */
  present?: RequiredProvider;
  /** The new provider's local name afterwards. */
  name?: string;
  isRoot: boolean;
}

/** By folder, for each module that requires the old provider. */
type Fates = ReadonlyMap<string, Fate>;

function freeName(module: Module, wish: string): string {
  const isTaken = requiredProviders(module).some(({ name }) => name === wish);
  return isTaken ? freeName(module, `${wish}-proxmox`) : wish;
}

function fatesOf(configuration: Configuration, { route, target, only }: Move): Fates {
  /** For each old resource in or under a module, whether it stays. */
  const staysUnder = ({ module, children }: Pick<ModuleNode, 'module' | 'children'>): boolean[] => [
    ...[...module.resources.values()]
      .filter(({ type }) => providerOfType(type) === route.from)
      .map((resource) => only?.staysIn(module, resource) ?? false),
    ...[...children.values()].flatMap(staysUnder),
  ];
  const nodes = configuration.modules.map((module) => ({ module, children: module.children }));
  const isStaged = nodes.slice(0, 1).flatMap(staysUnder).includes(true);
  // In `providers`, Terraform refuses a name that stands for one provider in the caller and for another in the module.
  const calls = configuration.modules.flatMap((module) => [...module.calls.values()]);
  const keepsBoth = isStaged && calls.some(({ block }) => block.items.some((item) => nameOf(item) === 'providers'));
  const fates = nodes.flatMap((node, at): Fate[] => {
    const [[old], [present]] = [requirementsOf(node.module, route.from), requirementsOf(node.module, target.provider)];
    if (!old) return [];
    const [staying, base] = [staysUnder(node), { ...node, old, present, isRoot: at === 0 }];
    if (isStaged && !staying.includes(false)) return [{ ...base, action: 'keep', name: present?.name }];
    if (keepsBoth || staying.includes(true))
      return [{ ...base, action: 'add', name: present?.name ?? freeName(node.module, target.provider) }];
    if (!present) return [{ ...base, action: 'swap', name: old.name }];
    return [{ ...base, action: 'merge', name: old.name === IMPLIED ? IMPLIED : present.name }];
  });
  return new Map(fates.map((fate) => [resolve(fate.module.dir), fate]));
}

/** Whether `arrangeProviders` sees to a module's requirement of the old provider. */
const isArranged = (fates: Fates, { dir }: Module): boolean => (fates.get(resolve(dir))?.action ?? 'swap') !== 'swap';

/** `proxmox.east` as a name and `.east`. Terraform 0.11 quoted it. */
function splitReference(text: string): [name: string, alias: string] {
  const [, name = '', alias = ''] = /^"?([^."]*)([^"]*)/.exec(text.trim()) ?? [];
  return [name, alias];
}

const withAliasesOf = (text: string, from: string, to: string): string =>
  text.replace(/(?<=[\s[,])[\w-]+(?=\.[\w-]+\s*[,\]#])/g, (name) => (name === from ? to : name));

function entryOf(drafts: Drafts, { file, name }: RequiredProvider): [list: DraftBlock, entry: DraftAttribute] | [] {
  const lists = blocksOf(drafts.fileOf(file), 'terraform').flatMap((block) => blocksOf(block, 'required_providers'));
  for (const list of lists) {
    const entry = attributeOf(list, name);
    if (entry) return [list, entry];
  }
  return [];
}

function insertAfter(body: DraftBody, item: DraftItem, anchor: DraftItem): void {
  insertAt(body, item, body.items.indexOf(anchor) + 1);
}

function arrangeRequirements(
  { action, old, present, name = '', isRoot }: Fate,
  { target }: Move,
  drafts: Drafts,
): void {
  const [list, entry] = entryOf(drafts, old);
  if (!list || !entry) return;
  if (!present) {
    const version = old.constraint !== undefined || isRoot ? constraintFor(old.constraint, target, isRoot) : undefined;
    const text = withFields(entry, { source: sourceFor(old.source, target), version });
    return insertAfter(list, new DraftAttribute(name, withAliasesOf(text, old.name, name)), entry);
  }
  const [, own] = entryOf(drafts, present);
  if (action !== 'merge' || !own) return;
  remove(list, entry);
  Object.assign(own, { name, text: withAliasesOf(own.text, present.name, name) });
}

/** The comments above an old `provider` block go on to head the block that was made from it. */
function retire(file: DraftBody, block: DraftBlock): void {
  const next = file.items[file.items.indexOf(block) + 1];
  const isSuccessor =
    next?.kind === 'block' && next.type === 'provider' && next.above.every(({ text }) => !text.trim());
  if (!isSuccessor) return remove(file, block);
  next.above = block.above;
  file.items.splice(file.items.indexOf(block), 1);
}

function arrangeBlocks(fate: Fate, { route, source }: Move, drafts: Drafts, remarks: Remarks): void {
  const { action, module, old, present, name = '' } = fate;
  const named = (wanted: string | undefined): ReturnType<typeof blocksIn> =>
    blocksIn(module, 'provider').filter(({ block }) => block.labels[0] === wanted);
  const aliases = new Set(named(present?.name).map(({ block }) => constantOf(block, 'alias')));
  for (const { file, block } of named(present?.name)) drafts.blockOf(file, block).labels = [name];
  for (const { file, block } of named(old.name)) {
    const [body, own] = [drafts.fileOf(file), drafts.blockOf(file, block)];
    if (aliases.has(constantOf(block, 'alias'))) {
      if (action === 'merge') retire(body, own);
      continue;
    }
    const next = action === 'merge' ? own : Object.assign(new Drafts().blockOf(file, block), { above: [] });
    if (next !== own) insertAfter(body, next, own);
    next.labels = [name];
    remove(next, attributeOf(next, 'version'));
    const where = { location: locate(file, block.start) };
    route.migrateProvider?.(
      next,
      source,
      {
        note: (message) => void remarks.notes.push(remarkOf(RULE, message, where)),
        warn: (message) => void remarks.notes.push(warningOf(RULE, message, where)),
        block: (message) => void remarks.blockers.push(remarkOf(RULE, message, where)),
      },
      module,
    );
  }
}

/** Points each resource of the new provider at it. Types have their new names by now. */
function arrangeResources({ module, old, present, name = '' }: Fate, { target }: Move, drafts: Drafts): void {
  const blocks = module.files.flatMap((file) => blocksOf(drafts.fileOf(file)));
  for (const block of blocks.filter(({ type }) => /^(resource|data|ephemeral)$/.test(type))) {
    const attribute = attributeOf(block, 'provider');
    const [used, alias] = splitReference(attribute?.text ?? IMPLIED);
    if (providerOfType(block.labels[0] ?? '') !== target.provider || ![old.name, present?.name].includes(used))
      continue;
    if (name + alias === IMPLIED) remove(block, attribute);
    else if (attribute) attribute.text = name + alias;
    else {
      const [first] = block.items;
      if (first && !/^(count|for_each)$/.test(first.kind === 'attribute' ? first.name : ''))
        first.above.unshift({ text: '' });
      block.items.unshift(new DraftAttribute('provider', name));
    }
  }
}

/** A `providers` argument passes only what it lists. */
function arrangeCalls(caller: Fate, fates: Fates, drafts: Drafts): void {
  for (const [callName, { file, block }] of caller.module.calls) {
    const [attribute, node] = [attributeOf(drafts.blockOf(file, block), 'providers'), caller.children.get(callName)];
    if (attribute?.expression.kind !== 'object' || !node) continue;
    const child = fates.get(resolve(node.module.dir));
    const given = attribute.expression.entries.map(
      ({ key, value }) => [sourceOf(attribute.text, key), sourceOf(attribute.text, value)] as const,
    );
    const passed = new Map<string, string>();
    for (const [key, value] of given) {
      const [[inner, innerAlias], [outer, alias]] = [splitReference(key), splitReference(value)];
      const [newKey, newValue] = [`${child?.name ?? inner}${innerAlias}`, `${caller.name}${alias}`];
      if (outer === caller.present?.name) passed.set(newKey, newValue);
      else if (outer !== caller.old.name || !child || child.action === 'keep') passed.set(key, value);
      else {
        if (child.action === 'add') passed.set(key, value);
        if (!passed.has(newKey)) passed.set(newKey, newValue);
      }
    }
    if (String([...passed]) !== String(given)) attribute.text = objectText([...passed], (key) => key);
  }
}

function arrangeProviders(fates: Fates, move: Move, drafts: Drafts, remarks: Remarks): void {
  for (const fate of fates.values()) {
    const [list] = entryOf(drafts, fate.old);
    if (fate.action === 'keep' || !list || !drafts.isFirstVisit(list)) continue;
    arrangeCalls(fate, fates, drafts);
    if (fate.action === 'swap') continue;
    arrangeRequirements(fate, move, drafts);
    arrangeBlocks(fate, move, drafts, remarks);
    arrangeResources(fate, move, drafts);
  }
}

/** Points a root and its modules at the target, as far as their resources go there. */
export function moveProviders(
  configuration: Configuration,
  sources: ReadonlyMap<Route, Release>,
  { target, only }: Pick<Move, 'target' | 'only'>,
  drafts: Drafts,
  remarks: Remarks,
): void {
  // The target's own requirements come first, while they still have their names.
  const moves = [...sources].map(([route, source]) => ({ route, source, target, only }));
  const isLeaving = ({ route }: Move): boolean => route.from !== target.provider;
  for (const move of moves.sort((one, other) => Number(isLeaving(one)) - Number(isLeaving(other)))) {
    const fates: Fates = isLeaving(move) ? fatesOf(configuration, move) : new Map();
    moveRequirements(configuration, move.route, move.source, target, drafts, remarks, (module) =>
      isArranged(fates, module),
    );
    arrangeProviders(fates, move, drafts, remarks);
  }
}
