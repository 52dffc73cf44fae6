import type { AttributePath } from '../../util/attribute-path.ts';
import { compareStrings } from '../../util/go-string.ts';
import { isJsonObject, type Json, type JsonObject } from '../../util/json.ts';
import { formatAddress, parseAddress } from '../../hcl/address.ts';
import { mirrorOf } from '../marks.ts';
import type { Action, Invocation, Plan, ResourceChange } from '../plan.ts';
import { Message } from './message.ts';
import { unpackValue } from './value.ts';

// Field numbers and enums of planfile.proto. Terraform and OpenTofu agree on all that are read here, except as noted.
const FORMAT_VERSION = 3;
/** Only OpenTofu has `excludes`, and only Terraform the fields from 27 on. */
const PLAN = {
  version: 1,
  variables: 2,
  changes: 3,
  targets: 5,
  excludes: 6,
  errored: 20,
  deferred: 27,
  invocations: 30,
  deferredInvocations: 31,
};
const RESOURCE = {
  deposed: 7,
  provider: 8,
  change: 9,
  requiredReplace: 11,
  reason: 12,
  address: 13,
  previousAddress: 14,
};
/** Older releases of Terraform wrote these parts in place of `address`. */
const OLD_ADDRESS = { module: 1, isData: 2, type: 3, name: 4, stringKey: 5, numberKey: 6 };
const CHANGE = { action: 1, values: 2, beforeSensitive: 3, afterSensitive: 4, importing: 5 };
const INVOCATION_ADDRESS = 1;
const STEP = { attribute: 1, key: 2 };
const MAP_ENTRY = { key: 1, value: 2 };
/** `DynamicValue.msgpack` and `Path.steps`. */
const ONLY_FIELD = 1;

const CREATE_THEN_DELETE = 7;
/** Terraform creates and then forgets, and OpenTofu forgets first. OpenTofu 1.11 used 9 for ephemeral resources. */
const CREATE_AND_FORGET = [9, 10];
const ACTIONS: Record<number, Action> = {
  0: 'no-op',
  1: 'create',
  2: 'read',
  3: 'update',
  5: 'delete',
  6: 'replace',
  [CREATE_THEN_DELETE]: 'replace',
  8: 'forget',
};

const REASONS = [
  undefined,
  'replace_because_tainted',
  'replace_by_request',
  'replace_because_cannot_update',
  'delete_because_no_resource_config',
  'delete_because_wrong_repetition',
  'delete_because_count_index',
  'delete_because_each_key',
  'delete_because_no_module',
  'replace_by_triggers',
  'read_because_config_unknown',
  'read_because_dependency_pending',
  'delete_because_no_move_target',
  'read_because_check_nested',
  'delete_because_enabled_false',
];

function valueOf(dynamicValue: Message | undefined, unknown?: AttributePath[]): Json {
  const bytes = dynamicValue?.bytes(ONLY_FIELD);
  return bytes?.length ? unpackValue(bytes, unknown) : null;
}

function objectOf(dynamicValue: Message | undefined, unknown?: AttributePath[]): JsonObject | null {
  const value = valueOf(dynamicValue, unknown);
  return isJsonObject(value) ? value : null;
}

const isIndex = (key: number): boolean => Number.isInteger(key) && key >= 0 && key < 2 ** 16;

/** A member of a set is named by its value, so a path into a set stops at the set. */
function pathOf(message: Message): AttributePath {
  const path: (string | number)[] = [];
  for (const step of message.messages(ONLY_FIELD)) {
    const key = step.string(STEP.attribute) ?? valueOf(step.message(STEP.key));
    if (typeof key !== 'string' && !(typeof key === 'number' && isIndex(key))) break;
    path.push(key);
  }
  return path;
}

function oldAddressOf(resource: Message): string {
  const { module, isData, type, name, stringKey, numberKey } = OLD_ADDRESS;
  const local = formatAddress({
    modules: [],
    mode: resource.number(isData) ? 'data' : 'managed',
    type: resource.string(type) ?? '',
    name: resource.string(name) ?? '',
    key: resource.has(numberKey) ? resource.number(numberKey) : resource.string(stringKey),
  });
  return resource.has(module) ? `${resource.string(module)}.${local}` : local;
}

function readChange(resource: Message): ResourceChange {
  const address = resource.string(RESOURCE.address) ?? oldAddressOf(resource);
  const parsed = parseAddress(address);
  if (!parsed) throw new RangeError('A change has no address.');

  const change = resource.message(RESOURCE.change);
  const code = change.number(CHANGE.action);
  const known = CREATE_AND_FORGET.includes(code) ? 'create' : ACTIONS[code];
  const action = parsed.mode === 'ephemeral' ? 'read' : (known ?? 'other');
  const forgetsOld = (action === 'create' && CREATE_AND_FORGET.includes(code)) || undefined;
  const values = change.messages(CHANGE.values);
  const unknown: AttributePath[] = [];
  const before = action === 'create' && !forgetsOld ? null : objectOf(values[0]);
  const after = action === 'delete' || action === 'forget' ? null : objectOf(values.at(-1), unknown);
  if (action === 'update' && !(before && after && values.length === 2)) throw new RangeError('An update lacks a side.');

  const previousAddress = resource.string(RESOURCE.previousAddress);
  return {
    address,
    type: parsed.type,
    provider: /provider\["([^"]+)"\]/.exec(resource.string(RESOURCE.provider) ?? '')?.[1],
    action,
    createBeforeDestroy: code === CREATE_THEN_DELETE,
    forgetsOld,
    reason: REASONS[resource.number(RESOURCE.reason)],
    deposed: resource.string(RESOURCE.deposed),
    previousAddress: previousAddress === address ? undefined : previousAddress,
    importing: change.has(CHANGE.importing),
    before,
    after,
    afterUnknown: mirrorOf(unknown),
    beforeSensitive: mirrorOf(change.messages(CHANGE.beforeSensitive).map(pathOf)),
    afterSensitive: mirrorOf(change.messages(CHANGE.afterSensitive).map(pathOf)),
    replacePaths: resource.messages(RESOURCE.requiredReplace).map(pathOf),
  };
}

function readInvocation(invocation: Message): Invocation {
  const address = invocation.string(INVOCATION_ADDRESS) ?? '';
  const [, type, name] = /(?:^|\.)action\.([^.[]+)\.([^.[]+)(?:\[.*\])?$/s.exec(address) ?? [];
  if (!type || !name) throw new RangeError('An invocation has no address.');
  return { type, name };
}

function incompletenessOf(plan: Message): Plan['incomplete'] {
  if (plan.number(PLAN.errored)) return 'errored';
  if (plan.has(PLAN.deferred) || plan.has(PLAN.deferredInvocations)) return 'deferred';
  return plan.has(PLAN.targets) || plan.has(PLAN.excludes) ? 'targeted' : undefined;
}

/** Reads the `tfplan` entry of a plan file. It throws a plain error for bytes that it cannot read. */
export function readTfplan(bytes: Uint8Array): Pick<Plan, 'changes' | 'incomplete' | 'invocations' | 'variables'> {
  const plan = new Message(bytes);
  if (plan.number(PLAN.version) !== FORMAT_VERSION) throw new RangeError('The format is another version.');
  const variables = plan
    .messages(PLAN.variables)
    .map((entry) => [entry.string(MAP_ENTRY.key) ?? '', valueOf(entry.message(MAP_ENTRY.value))] as const);
  return {
    changes: plan
      .messages(PLAN.changes)
      .map(readChange)
      .sort((one, other) => compareStrings(one.address, other.address)),
    incomplete: incompletenessOf(plan),
    invocations: plan.has(PLAN.invocations) ? plan.messages(PLAN.invocations).map(readInvocation) : undefined,
    variables: Object.fromEntries(variables),
  };
}
