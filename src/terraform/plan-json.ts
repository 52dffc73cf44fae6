import { decodeText } from '../files/read.ts';
import { valueAt, type AttributePath } from '../util/attribute-path.ts';
import { InputError } from '../util/errors.ts';
import { parseExactJson } from '../util/exact-json.ts';
import { outlineJson, type Member } from '../util/json-outline.ts';
import { isJsonObject, objectsIn, stringIn, type Json, type JsonObject } from '../util/json.ts';
import { withLazyChanges } from './lazy-changes.ts';
import type { Action, Invocation, Plan, ResourceChange } from './plan.ts';

const ACTIONS = new Map<string, Action>([
  ['no-op', 'no-op'],
  ['create', 'create'],
  ['read', 'read'],
  ['update', 'update'],
  ['delete', 'delete'],
  ['forget', 'forget'],
  ['delete,create', 'replace'],
  ['create,delete', 'replace'],
  ['forget,create', 'create'],
  ['create,forget', 'create'],
]);

/**
 * Reads the output of `terraform show -json PLANFILE`. Anything else, JSON or not, gives nothing.
 * Much of a plan repeats its resources, in parts such as `planned_values`. Those are checked but never built.
 */
export function readPlanJson(bytes: Uint8Array, name: string): Plan | undefined {
  const members = new Map(outlineJson(bytes)?.map((member) => [JSON.parse(decodeText(member.name)) as string, member]));
  const document: JsonObject = {};
  for (const [key, member] of members) Object.defineProperty(document, key, { get: () => parseMember(member) });
  const entries = members.get('resource_changes')?.elements;
  return planOf(document, name, entries && (() => parseEach(entries)));
}

function parseMember({ value, mayRound }: Member): Json {
  return mayRound ? parseExactJson(decodeText(value)) : (JSON.parse(decodeText(value)) as Json);
}

function* parseEach(members: Member[]): Generator<Json> {
  for (const member of members) yield parseMember(member);
}

/** Gives nothing for a document that is no plan. A damaged change is refused when it is read. */
export function planFromJson(document: JsonObject, name: string): Plan | undefined {
  const entries = document.resource_changes;
  return planOf(document, name, Array.isArray(entries) ? () => entries : undefined);
}

function planOf(document: JsonObject, name: string, readEntries?: () => Iterable<Json>): Plan | undefined {
  const { format_version: format, configuration, variables } = document;
  // `show -json` of a state has a format version too. An empty plan has no `resource_changes`.
  if (typeof format !== 'string' || !('planned_values' in document || readEntries)) return undefined;
  if (!/^[01]\./.test(format)) throw new InputError(`${name} is in a newer plan format than 1.x. Upgrade tfpx.`);
  if (!readEntries && (document.resource_changes ?? null) !== null) throw damaged(name, 'resource_changes');
  // The oldest format gives no reasons, but its copy of the state tells a taint.
  const tainted = new Set(format === '0.1' ? taintedIn(valueAt(document.prior_state, ['values', 'root_module'])) : []);

  function* readChanges(): Generator<ResourceChange> {
    let index = 0;
    for (const entry of readEntries?.() ?? []) {
      const change = readChange(entry);
      if (!change) throw damaged(name, `resource_changes[${index}]`);
      if (change.action === 'replace' && tainted.has(change.address)) change.reason ??= 'replace_because_tainted';
      yield change;
      index += 1;
    }
  }
  return withLazyChanges(
    {
      name,
      form: 'json',
      incomplete: incompletenessOf(document),
      invocations: readInvocations(document.action_invocations, name),
      configuration: isJsonObject(configuration) ? configuration : undefined,
      variables: isJsonObject(variables) ? readVariables(variables) : undefined,
    },
    readChanges,
  );
}

function incompletenessOf(document: JsonObject): Plan['incomplete'] {
  if (document.errored) return 'errored';
  const deferred = [document.deferred_changes ?? [], document.deferred_action_invocations ?? []].flat();
  if (deferred.length > 0) return 'deferred';
  return document.complete === false ? 'targeted' : undefined;
}

function readInvocations(entries: Json | undefined, name: string): Invocation[] | undefined {
  if (!entries) return undefined;
  return [entries].flat().map((entry) => {
    if (!isJsonObject(entry) || typeof entry.type !== 'string') throw damaged(name, 'action_invocations');
    return { type: entry.type, name: stringIn(entry.name) ?? '' };
  });
}

function taintedIn(module: Json | undefined): Json[] {
  const resources = objectsIn(valueAt(module, ['resources'])).filter(({ tainted }) => tainted === true);
  return [
    ...resources.map(({ address }) => address ?? null),
    ...objectsIn(valueAt(module, ['child_modules'])).flatMap(taintedIn),
  ];
}

function damaged(name: string, part: string): InputError {
  return new InputError(`${name} is damaged at ${part}. Make it again with: terraform show -json PLANFILE`);
}

function readVariables(variables: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(variables).map(([name, entry]) => [name, isJsonObject(entry) ? entry.value : undefined]),
  );
}

function readChange(entry: Json): ResourceChange | undefined {
  if (!isJsonObject(entry) || !isJsonObject(entry.change)) return undefined;
  const { address, type, change } = entry;
  const { actions, before = null, after = null } = change;
  const replacePaths = change.replace_paths ?? [];
  if (typeof address !== 'string' || typeof type !== 'string' || !isWordList(actions)) return undefined;
  if (!isSide(before) || !isSide(after) || !isPathList(replacePaths)) return undefined;

  const action = entry.mode === 'ephemeral' ? 'read' : (ACTIONS.get(actions.join()) ?? 'other');
  if (action === 'update' && !(before && after)) return undefined;
  return {
    address,
    type,
    provider: stringIn(entry.provider_name),
    action,
    createBeforeDestroy: action === 'replace' && actions[0] === 'create',
    forgetsOld: action === 'create' && actions.length > 1 ? true : undefined,
    reason: stringIn(entry.action_reason),
    deposed: stringIn(entry.deposed),
    previousAddress: stringIn(entry.previous_address),
    importing: isJsonObject(change.importing),
    before,
    after,
    afterUnknown: change.after_unknown ?? false,
    beforeSensitive: change.before_sensitive ?? false,
    afterSensitive: change.after_sensitive ?? false,
    replacePaths,
  };
}

function isWordList(value: Json | undefined): value is string[] {
  return Array.isArray(value) && value.length > 0 && value.every((word) => typeof word === 'string');
}

function isSide(value: Json): value is JsonObject | null {
  return value === null || isJsonObject(value);
}

function isPathList(value: unknown): value is AttributePath[] {
  const isStep = (step: unknown): boolean => typeof step === 'string' || typeof step === 'number';
  return Array.isArray(value) && value.every((path) => Array.isArray(path) && path.every(isStep));
}
