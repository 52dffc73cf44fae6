import { isDeepStrictEqual } from 'node:util';
import { attributeOf } from '../../hcl/edit/body.ts';
import { withAttributesAsBlocks, type BlockSchema } from '../../providers/schema.ts';
import { convertTo } from '../../providers/schema-fit.ts';
import { type AttributePath, dottedPath, valueAt } from '../../util/attribute-path.ts';
import { blocksIn, isZero, type Json, type JsonObject } from '../../util/json.ts';
import type { Site } from '../engine/site.ts';
import { agrees } from '../engine/values/match-attribute.ts';
import type { PlanFields as Fields } from './fields.ts';

/** One value, or one whole block, on which the HCL and a refresh disagree. A side that lacks the block has nothing. */
export interface Difference {
  /** As `ignore_changes` counts. A block that the HCL lacks has its place in the guest's list. */
  path: AttributePath;
  /** Where it is in the `before` and `after` of its comparison. */
  inPlan: AttributePath;
  /** Where the state has it, or would. Nothing, if the state lacks the block around it. */
  inState?: AttributePath;
  /** What a refresh stores. */
  guest: Json | undefined;
  /** What the plan asks for: the HCL's value, or else the provider's default. */
  hcl: Json | undefined;
  /** What the state holds from the last apply. */
  state: Json | undefined;
  isBlock: boolean;
  /** The same blocks stand in another order. Each side is then the list of their identities. */
  isOrder?: boolean;
  /** The guest has a block that the provider does not read, so no plan shows it. */
  isHidden?: boolean;
  /** An edit has moved it, to another position or form. Taking back one of the move's lines would break the rest. */
  isShifted?: boolean;
  /** The HCL says what the state holds, so the difference came with the refresh. */
  isApplied: boolean;
  /** The block of the HCL that has it, or would. */
  site: Site;
}

/** One block as the next plan has it. Its lists are paired by identity, so their order shows no difference. */
export interface Comparison {
  before: JsonObject;
  after: JsonObject;
  differences: Difference[];
  /** What the HCL sets to something that cannot be worked out here. It is taken to be unchanged. */
  unknown: AttributePath[];
  /** The HCL's own values, with the guest's in place of those that are `taken`. */
  blend: (taken: ReadonlySet<Difference>) => JsonObject;
}

export interface Rules {
  fields: Fields;
  ignores: (path: AttributePath) => boolean;
}

interface Sides {
  site: Site;
  schema: BlockSchema;
  guest: JsonObject;
  state?: JsonObject;
  inPlan: AttributePath;
  inState?: AttributePath;
}

type Blend = (taken: ReadonlySet<Difference>) => Json | undefined;

const NOTHING: Blend = () => undefined;
const always = (value: Json | undefined): Blend => (value === undefined ? NOTHING : () => value);

/** What the plan has for a block that the guest lacks. */
function planned(site: Site, schema: BlockSchema, fields: Fields): JsonObject {
  const values: JsonObject = {};
  for (const [name, { type }] of schema.attributes)
    values[name] = convertTo(type, site.value(name) ?? fields(dottedPath([...site.path, name])).default ?? null);
  for (const [name, nested] of schema.blocks)
    values[name] = (site.children(name) ?? []).map((child) => planned(child, nested, fields));
  return values;
}

/** The HCL's known values in the schema's types. What it does not set is left out. */
function written(site: Site, schema: BlockSchema): JsonObject {
  const values: JsonObject = {};
  for (const [name, { type }] of schema.attributes)
    values[name] = convertTo(type, site.value(name) ?? null) ?? undefined;
  for (const [name, nested] of schema.blocks)
    values[name] = site.children(name)?.map((child) => written(child, nested));
  return values;
}

function compareValue(sides: Sides, name: string, { fields, ignores }: Rules, result: Comparison): Blend {
  const { site, guest, state, inPlan, inState } = sides;
  const schema = sides.schema.attributes.get(name);
  if (!schema?.optional && !schema?.required) return NOTHING;
  const path = [...site.path, name];
  const field = fields(dottedPath(path));
  const declared = site.value(name);
  const own = convertTo(schema.type, declared ?? null) ?? undefined;
  const attribute = { schema, field, isNew: false };
  if (declared === undefined && !ignores(path)) result.unknown.push(path);
  const gainsDefault =
    field.steers && declared !== undefined && guest[name] === null && (own ?? field.default) !== undefined;
  if ((agrees(attribute, declared, guest[name] ?? null) && !gainsDefault) || ignores(path)) return always(own);

  const difference: Difference = {
    ...{ path, inPlan: [...inPlan, name], inState: inState && [...inState, name], site, isBlock: false },
    ...{ guest: guest[name] ?? null, hcl: own ?? field.default ?? null, state: state && (state[name] ?? null) },
    isApplied: state !== undefined && agrees(attribute, declared, state[name] ?? null),
  };
  result.after[name] = difference.hcl;
  result.differences.push(difference);
  return (taken) => (taken.has(difference) && difference.guest !== field.refused ? difference.guest : own);
}

/** Whether blocks have the values that the state holds for others, as after one in the middle was deleted or added. */
function haveShifted(
  differences: Difference[],
  path: AttributePath,
  declared: number,
  recorded: JsonObject[],
): boolean {
  const moved = differences.filter(({ path: own, isBlock, isApplied, hcl }) => {
    if (isBlock || isApplied || isZero(hcl)) return false;
    return recorded.some((block) => isDeepStrictEqual(valueAt(block, own.slice(path.length + 1)), hcl));
  });
  // With as many blocks as before, one such value is an ordinary edit.
  return new Set(moved.map((each) => each.path[path.length])).size > (declared === recorded.length ? 1 : 0);
}

function compareBlocks(sides: Sides, type: string, rules: Rules, result: Comparison): Blend {
  const { site, inPlan, inState } = sides;
  const [path, schema] = [[...site.path, type], sides.schema.blocks.get(type)];
  if (!schema || schema.nesting === 'single') return NOTHING;
  const { identity, keptIfOmitted, readsOnlyListed } = rules.fields(dottedPath(path));
  const identityType = schema.attributes.get(identity ?? '')?.type;
  const keyOf = (value: Json | undefined, position: number): Json | undefined =>
    identity ? value !== undefined && convertTo(identityType, value) : position;
  const byKey = (list: Json | undefined): Map<unknown, { block: JsonObject; at: number }> =>
    new Map(blocksIn(list).map((block, at) => [keyOf(block[identity ?? ''] ?? null, at), { block, at }]));

  // A list of objects may also be written as one argument.
  const children = attributeOf(site.body, type) ? undefined : site.children(type);
  const asWritten = (): Json | undefined => children?.map((child) => written(child, schema));
  if (rules.ignores(path) || (keptIfOmitted && children?.length === 0)) return asWritten;
  if (!children || (identity && children.some((child) => child.value(identity) === undefined))) {
    result.unknown.push(path);
    return asWritten;
  }
  if (children.length === 0 && blocksIn(sides.guest[type]).length === 0) {
    [result.before[type], result.after[type]] = [[], []];
    return () => [];
  }
  const declared = new Map<unknown, Site>(children.map((child, at) => [keyOf(child.value(identity ?? ''), at), child]));
  const [stored, recorded] = [byKey(sides.guest[type]), byKey(sides.state?.[type])];

  const [before, after]: [JsonObject[], JsonObject[]] = [[], []];
  const [blends, start] = [new Map<unknown, Blend>(), result.differences.length];
  for (const [key, child] of declared) {
    const [guest, state] = [stored.get(key)?.block, recorded.get(key)];
    if (!guest) continue;
    const at = { inPlan: [...inPlan, type, before.length], inState: state && inState && [...inState, type, state.at] };
    const inner = compareBody({ site: child, schema, guest, state: state?.block, ...at }, rules);
    before.push(guest);
    after.push(inner.after);
    result.differences.push(...inner.differences);
    result.unknown.push(...inner.unknown);
    blends.set(key, inner.blend);
  }
  for (const key of new Set([...stored.keys(), ...declared.keys()])) {
    if (blends.has(key)) continue;
    const [guest, child, state] = [stored.get(key), declared.get(key), recorded.get(key)];
    const hcl = child && planned(child, schema, rules.fields);
    const isHidden = readsOnlyListed && !child && !state && recorded.size > 0;
    const position = isHidden ? 0 : guest ? before.push(guest.block) : after.push(hcl ?? {});
    const difference: Difference = {
      ...{ path: child?.path ?? [...path, guest?.at ?? 0], inPlan: [...inPlan, type, position - 1], site },
      inState: sides.state && inState && [...inState, type, state?.at ?? recorded.size],
      ...{ guest: guest?.block, hcl, state: state?.block, isBlock: true, isHidden },
      isApplied: sides.state !== undefined && (state === undefined) === (child === undefined),
    };
    result.differences.push(difference);
    blends.set(key, (taken) => (taken.has(difference) ? guest?.block : child && written(child, schema)));
  }
  const own = result.differences.slice(start);
  if (!identity && haveShifted(own, path, declared.size, blocksIn(sides.state?.[type])))
    for (const difference of own) Object.assign(difference, { isShifted: true, isApplied: false });
  const [inGuest, inHcl] = [
    [...stored.keys()].filter((key) => declared.has(key)) as Json[],
    [...declared.keys()].filter((key) => stored.has(key)) as Json[],
  ];
  if (schema.nesting === 'list' && inGuest.some((key, at) => key !== inHcl[at])) {
    result.differences.push({
      ...{ path, inPlan: [...inPlan, type], inState: inState && [...inState, type], site },
      ...{ guest: inGuest, hcl: inHcl, state: undefined, isBlock: false, isOrder: true, isApplied: false },
    });
  }
  [result.before[type], result.after[type]] = [before, after];
  const keys = [...new Set([...stored.keys(), ...declared.keys()])];
  return (taken) => keys.map((key) => blends.get(key)?.(taken)).filter((block) => block !== undefined);
}

function compareBody(sides: Sides, rules: Rules): Comparison {
  const { guest, schema } = sides;
  const blends = new Map<string, Blend>();
  const result: Comparison = {
    ...{ before: { ...guest }, after: { ...guest }, differences: [], unknown: [] },
    blend: (taken) => Object.fromEntries([...blends].map(([name, blend]) => [name, blend(taken)])),
  };
  for (const name of schema.attributes.keys()) blends.set(name, compareValue(sides, name, rules, result));
  for (const type of schema.blocks.keys()) blends.set(type, compareBlocks(sides, type, rules, result));
  return result;
}

/** Works out an instance's next plan, from its HCL, what a refresh stores for its guest, and its state. */
export function compare(
  site: Site,
  schema: BlockSchema,
  values: { guest: JsonObject; state: JsonObject },
  rules: Rules,
): Comparison {
  return compareBody({ site, schema: withAttributesAsBlocks(schema), ...values, inPlan: [], inState: [] }, rules);
}
