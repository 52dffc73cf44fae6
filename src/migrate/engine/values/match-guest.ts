import {
  attributeOf,
  isDynamic,
  attributesOf,
  blocksOf,
  contentOf,
  dynamicBlock,
  insert,
  insertAt,
  remove,
  typeOf,
} from '../../../hcl/edit/body.ts';
import { DraftAttribute, DraftBlock } from '../../../hcl/edit/draft.ts';
import { keepWhere } from '../../../hcl/edit/dynamic.ts';
import { literalText, operand } from '../../../hcl/edit/source-text.ts';
import { knownValue } from '../../../hcl/origin-operand.ts';
import { parseExpression } from '../../../hcl/parse.ts';
import { itemsWithin } from '../../../hcl/walk.ts';
import type { BlockSchema, NestedBlockSchema } from '../../../providers/schema.ts';
import { convertTo } from '../../../providers/schema-fit.ts';
import { formatPath } from '../../../util/attribute-path.ts';
import { groupBy } from '../../../util/group.ts';
import { type Json, type JsonObject, objectsIn } from '../../../util/json.ts';
import { isImported } from '../imported.ts';
import type { Want } from '../inputs/change.ts';
import type { ResourceDraft } from '../resource-draft.ts';
import type { Instance } from '../route.ts';
import { type Site, guestSites } from '../site.ts';
import type { Fields } from './fields.ts';
import { expressionFor } from './lookup.ts';
import { type Match, matchAttribute, type Pair, wantsOf } from './match-attribute.ts';

interface BodyMatch extends Match {
  fields: Fields;
}

interface Place {
  body: DraftBlock;
  schema: BlockSchema;
  /** The names that lead to the body, each with a dot after it. */
  prefix: string;
  isNew: boolean;
}

/** One parent's blocks of one type, each under its identity. */
interface Siblings {
  parent: Site;
  declared: Map<Json, Site>;
  stored: Map<Json, Pair['stored']>;
}

function siblingsOf(
  { site, stored }: Pair,
  type: string,
  schema: NestedBlockSchema,
  identity: string | undefined,
): Siblings[] {
  const children = site.children(type);
  if (!children || stored[type] === undefined) return [];
  const identityType = schema.attributes.get(identity ?? '')?.type ?? 'dynamic';
  const identities = children.map((child, position) => (identity ? child.value(identity) : position));
  if (identities.includes(undefined)) return [];
  const declared = new Map(
    children.map((child, at) => [convertTo(identityType, identities[at] ?? null) ?? null, child]),
  );
  const blocks = objectsIn(stored[type]).map(
    (block, position) => [identity ? (block[identity] ?? null) : position, block] as const,
  );
  return [{ parent: site, declared, stored: new Map(blocks) }];
}

/** Puts a new block where it belongs: beside those of its type, or in a tree in the order of the names. */
function place(block: DraftBlock, { body, prefix }: Place, predecessor: DraftBlock | undefined): void {
  const type = typeOf(block);
  const [first] = blocksOf(body, type);
  const later = blocksOf(body).find((other) => typeOf(other).localeCompare(type, 'en', { numeric: true }) > 0);
  const isTree =
    prefix !== '' && body.items.every((item) => item.kind === 'block' && !item.above.some(({ text }) => !text.trim()));
  if (isTree && !first) body.items.splice(later ? body.items.indexOf(later) : body.items.length, 0, block);
  else if (first && !predecessor) insertAt(body, block, body.items.indexOf(first));
  else insert(body, block, predecessor);
}

/** Turns `dynamic` blocks such as `var.console ? [1] : []` on or off, at the inputs that decide them. */
function switchBlocks(
  { resource }: BodyMatch,
  { body }: Place,
  type: string,
  wrong: { parent: Site; isMet: () => boolean }[],
  on: boolean,
): void {
  for (const block of blocksOf(body, type).filter(isDynamic)) {
    const attribute = attributeOf(block, 'for_each');
    const choice = attribute?.expression;
    const mayLackInputs = resource.sites.some(({ instance }) => instance?.forgottenVarFile);
    if (!attribute || choice?.kind !== 'conditional' || mayLackInputs) continue;
    const value = [choice.whenTrue, choice.whenFalse]
      .map((result) => knownValue(result, {}))
      .find((result) => Array.isArray(result) && result.length === Number(on));
    const content = itemsWithin(contentOf(block)).filter((item) => item.kind === 'attribute');
    const wants = wrong
      .filter(({ isMet }) => !isMet())
      .map(({ parent, isMet }) => ({ site: parent, attribute, value: value ?? null, isMet, content }));
    if (value && wants.length > 0) resource.inputs.change(wants);
  }
}

/** A device that one instance has and its HCL lacks, or the other way round. */
interface Misfit {
  parent: Site;
  device?: JsonObject;
  declared: () => Site | undefined;
  isMet: () => boolean;
}

/** Adds or removes the entry that a `dynamic` block makes the device from. */
function followEntry({ resource, fields }: BodyMatch, at: Place, type: string, misfit: Misfit, all: Misfit[]): void {
  const { parent, device, isMet } = misfit;
  for (const block of blocksOf(at.body, type).filter(isDynamic)) {
    const own = parent.children(type)?.filter(({ declaration }) => declaration === block) ?? [];
    const position = own.findIndex((site) => site.position === misfit.declared()?.position);
    if (isMet() || parent.instance?.forgottenVarFile || (!device && position < 0)) continue;
    const change = device ? { device, identity: fields(at.prefix + type).identity } : { position };
    resource.inputs.changeEntry({ parent, block, change, isMet }, all);
  }
}

/** Declares a device that some guests have and the HCL lacks. */
function declare(match: BodyMatch, at: Place, type: string, key: Json, all: Siblings[]): void {
  const { resource } = match;
  const { identity, after = [], isImplied } = match.fields(at.prefix + type);
  const lacking = new Set(all.filter(({ declared, stored }) => stored.has(key) && !declared.has(key)));
  const [first] = lacking;
  const device = identity ? `${type} with ${identity} = ${literalText(key)}` : at.prefix + type;
  const choices = all.map((siblings) => ({ site: siblings.parent, value: lacking.has(siblings) }));
  const condition = expressionFor(resource, choices, {
    name: `has_${typeof key === 'string' ? key : type}`,
    usual: false,
    isOwn: blocksOf(at.body, type).length > 0 && !isImplied?.(first?.stored.get(key) ?? {}),
  });
  if (!first || condition === undefined) {
    const help = 'No input of the block tells those guests from the others. Declare it with a dynamic block.';
    return resource.refuse({
      at: at.body,
      message: `Only some guests have ${device}, and the HCL does not declare it.`,
      help,
    });
  }
  const content = identity ? [new DraftAttribute(identity, literalText(key))] : [];
  const test = parseExpression(condition).kind === 'conditional' ? operand(condition) : condition;
  const block =
    condition === 'true' ? new DraftBlock(type, content) : dynamicBlock(type, `${test} ? [1] : []`, content);
  const keys = [...first.stored.keys()];
  const before = keys
    .slice(0, keys.indexOf(key))
    .map((earlier) =>
      first.parent.children(type)?.find((child) => (identity ? child.value(identity) : child.position) === earlier),
    );
  const neighbours = blocksOf(at.body, type).length > 0 ? [] : after.flatMap((other) => blocksOf(at.body, other));
  place(block, at, before.findLast(Boolean)?.declaration ?? neighbours[0]);
  resource.added.add(block);
  // Of a branch of new blocks, only the last is worth naming.
  const isLeaf = ({ stored }: Siblings): boolean =>
    Object.values(stored.get(key) ?? {}).every((value) => objectsIn(value).length === 0);
  for (const { parent } of [...lacking].filter(isLeaf)) match.record(parent.instance, device);
}

/** Keeps each block only for the guests that have it, if an input tells them from the others. */
function dropAbsent(match: BodyMatch, { body }: Place, type: string, all: Siblings[]): void {
  const { resource } = match;
  const written = all.flatMap(({ parent, declared, stored }) =>
    [...declared].map(([key, site]) => ({ site, parent, value: stored.has(key) || resource.ignores(site.path) })),
  );
  for (const [block, choices] of groupBy(written, ({ site }) => site.declaration)) {
    const lacking = choices.filter(({ value }) => !value);
    // Where one guest keeps some repetitions of a dynamic block, only their own keys tell them apart.
    const isMixed = lacking.some(({ parent }) => choices.some((other) => other.parent === parent && other.value));
    const bySite = choices.map(({ site, parent, value }) => ({ site: isMixed ? site : parent, value }));
    const condition = lacking.length > 0 && expressionFor(resource, bySite, { name: `has_${type}`, usual: true });
    if (!condition) continue;
    if (condition === 'false') remove(body, block);
    else keepWhere(block, condition);
    for (const { site } of lacking) match.record(site.instance, `no ${formatPath(site.path)}`);
  }
}

function matchBlocks(match: BodyMatch, at: Place, type: string, schema: NestedBlockSchema, pairs: Pair[]): void {
  const { resource } = match;
  const { identity, keptIfOmitted, droppedIfAbsent, unapplied, isImplied, followsEntries } = match.fields(
    at.prefix + type,
  );
  // An import puts such blocks into the state, and the plan would take them out again.
  const isLeftOut = ({ parent: { instance }, declared, stored }: Siblings): boolean =>
    keptIfOmitted === true &&
    declared.size === 0 &&
    (!instance || !isImported(instance) || [...stored.values()].every((block) => isImplied?.(block)));
  const pairUp = (): Siblings[] =>
    pairs.flatMap((pair) => siblingsOf(pair, type, schema, identity)).filter((siblings) => !isLeftOut(siblings));
  // Only a `dynamic` block follows an input.
  const turns = blocksOf(at.body, type).some(isDynamic) ? [true, ...(droppedIfAbsent ? [false] : [])] : [];
  for (const on of turns) {
    const wrong = pairs.flatMap((pair) => {
      const [siblings] = siblingsOf(pair, type, schema, identity);
      if (!siblings || isLeftOut(siblings) || resource.ignores([...pair.site.path, type])) return [];
      const [has, lacks] = on ? [siblings.stored, siblings.declared] : [siblings.declared, siblings.stored];
      const keys = [...has.keys()].filter((key) => !lacks.has(key));
      const now = (key: Json): Site | undefined => siblingsOf(pair, type, schema, identity)[0]?.declared.get(key);
      return keys.map((key) => ({
        ...{ parent: pair.site, device: siblings.stored.get(key), declared: () => now(key) },
        isMet: () => (now(key) !== undefined) === on,
      }));
    });
    if (wrong.length > 0) switchBlocks(match, at, type, wrong, on);
    if (followsEntries) for (const each of on ? wrong : wrong.toReversed()) followEntry(match, at, type, each, wrong);
    for (const { parent } of wrong.filter(({ isMet }) => isMet()))
      match.record(parent.instance, `${on ? '' : 'no '}${at.prefix}${type}, through the input that decides it`);
  }
  if (droppedIfAbsent) dropAbsent(match, at, type, pairUp());
  let all = pairUp();
  const missing = new Set(
    all.flatMap(({ declared, stored }) => [...stored.keys()].filter((key) => !declared.has(key))),
  );
  for (const key of missing) declare(match, at, type, key, all);
  if (missing.size > 0) all = pairUp();

  const paired: Pair[] = [];
  for (const { parent, declared, stored } of all) {
    for (const [key, site] of declared) {
      const block = stored.get(key);
      if (block) paired.push({ site, stored: block });
      else if (!resource.ignores([...parent.path, type])) {
        const path = formatPath(site.path);
        const help = unapplied ?? 'Take it out, migrate, and add it again afterwards.';
        const name = identity ? `${type} with ${identity} = ${literalText(key)}` : path;
        resource.refuse({
          at: site.declaration,
          instance: site.instance,
          path,
          message: `The HCL declares ${name}, which the guest does not have.`,
          help,
        });
      }
    }
  }
  for (const [block, children] of groupBy(paired, ({ site }) => site.declaration)) {
    const isNew = at.isNew || resource.added.has(block);
    matchBody(match, { body: contentOf(block), schema, prefix: `${at.prefix}${type}.`, isNew }, children);
  }
}

function matchBody(match: BodyMatch, at: Place, pairs: Pair[]): void {
  const { body, prefix, isNew } = at;
  for (const name of new Set(pairs.flatMap(({ stored }) => Object.keys(stored)))) {
    const [schema, nested] = [at.schema.attributes.get(name), at.schema.blocks.get(name)];
    if (nested && nested.nesting !== 'single') {
      // Most of a schema's blocks, such as the slots for drives, are on neither side.
      const isPresent = pairs.some(({ site, stored }) => objectsIn(stored[name]).length > 0 || site.has(name));
      if (isPresent) matchBlocks(match, at, name, nested, pairs);
    } else if (schema?.optional || schema?.required) {
      matchAttribute(match, { name, schema, field: match.fields(prefix + name), body, isNew }, pairs);
    }
  }
}

/** What the inputs get wrong, in all blocks that the HCL already has. */
function wantsIn(fields: Fields, { body, schema, prefix }: Place, pairs: Pair[]): Want[] {
  const own = attributesOf(body).flatMap(({ name }) => {
    const attribute = schema.attributes.get(name);
    return attribute
      ? wantsOf({ name, schema: attribute, field: fields(prefix + name), body, isNew: false }, pairs)
      : [];
  });
  const nested = [...new Set(blocksOf(body).map(typeOf))].flatMap((type) => {
    const inner = schema.blocks.get(type);
    if (!inner) return [];
    const paired = pairs
      .flatMap((pair) => siblingsOf(pair, type, inner, fields(prefix + type).identity))
      .flatMap(({ declared, stored }) => [...declared].map(([key, site]) => ({ site, stored: stored.get(key) ?? {} })));
    return [...groupBy(paired, ({ site }) => site.body)].flatMap(([content, children]) =>
      wantsIn(fields, { body: content, schema: inner, prefix: `${prefix}${type}.`, isNew: false }, children),
    );
  });
  return [...own, ...nested];
}

/**
 * Makes the HCL say what `readBack` gives for each guest, in that order. What that leaves out is not looked at.
 * Returns what was written, in words.
 */
export function writeGuests(
  resource: ResourceDraft,
  fields: Fields,
  readBack: ResourceDraft['readBack'],
): Map<Instance | undefined, string[]> {
  const taken = new Map<Instance | undefined, string[]>();
  const record: Match['record'] = (instance, what) => taken.set(instance, [...(taken.get(instance) ?? []), what]);
  const pairs = guestSites(resource).map((site) => ({ site, stored: readBack(site) }));
  const top = { body: resource.block, schema: resource.schema, prefix: '', isNew: false };
  matchBody({ resource, record, fields, others: wantsIn(fields, top, pairs) }, top, pairs);
  for (const block of blocksOf(resource.block).filter(({ items, origin }) => items.length === 0 && !origin)) {
    const { remark } = fields(block.type);
    if (remark && !block.after && !block.opening) block.after = ` # ${remark}`;
  }
  return taken;
}

/** Makes the HCL say what each guest has, so that the next plan is empty. It goes through what the target will store. */
export function matchGuests(resource: ResourceDraft, fields: Fields, readBack = resource.readBack): void {
  for (const [instance, values] of writeGuests(resource, fields, readBack)) {
    const message = `The HCL now says what the guest has: ${values.join('; ')}.`;
    resource.note({ instance, message, help: 'To change any of these, edit it after the migration and apply.' });
  }
}
