import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { AttributePath } from '../../util/attribute-path.ts';
import { InputError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/json.ts';
import { formatAddress, formatModuleAddress, type InstanceKey } from '../../hcl/address.ts';
import { exactNumbersIn } from './exact-numbers.ts';
import { memberOf, type Span } from './outline.ts';
import { formatProviderAddress, withSource, type ProviderAddress } from './provider-address.ts';
import { Renames } from './renames.ts';
import { entersObject, writeSensitivePaths } from './sensitive-paths.ts';
import { Splicer } from './splicer.ts';
import type { State, StateInstance, StateResource } from './state.ts';

export interface ResourceEdit {
  type?: string;
  /** `bpg/proxmox`. The host (unless this names one), module, alias and key stay. */
  providerSource?: string;
  added?: NewResource['instances'];
  /** The new provider has no configurations but the root's default one. */
  unconfigured?: boolean;
}

export interface InstanceEdit {
  /** A new object: never change the instance's own. */
  attributes?: JsonObject;
  sensitivePaths?: readonly AttributePath[];
  /** `private` belongs to the provider that wrote it. */
  dropPrivate?: boolean;
  /** `identity` belongs to the type. The next refresh stores it again. */
  dropIdentity?: boolean;
  schemaVersion?: number;
}

export interface NewResource extends Pick<StateResource, 'modules' | 'mode' | 'type' | 'name' | 'provider'> {
  /** Renamed types are applied to their `dependencies` too. */
  instances: { key?: InstanceKey; attributes: JsonObject; dependencies?: readonly string[] }[];
}

export interface StateEdits {
  resources?: ReadonlyMap<StateResource, ResourceEdit>;
  instances?: ReadonlyMap<StateInstance, InstanceEdit>;
  added?: readonly NewResource[];
  removed?: ReadonlySet<StateResource>;
  /** By name, each with `value`, `type` and perhaps `sensitive`. */
  outputs?: ReadonlyMap<string, JsonObject>;
}

/** How many lists and objects are around each. */
const DEPTH = { resources: 1, resource: 2, instance: 4 };

const IDENTITY = ['identity', 'identity_schema_version'];

function setProvider(
  splicer: Splicer,
  owner: { span: Span; provider: ProviderAddress },
  { providerSource: source, unconfigured }: ResourceEdit,
): void {
  const span = memberOf(owner.span, 'provider');
  if (!span || source === undefined) return;
  const provider = { ...withSource(owner.provider, source), ...(unconfigured && { modulePrefix: '', suffix: '' }) };
  if (!isDeepStrictEqual(provider, owner.provider)) splicer.replace(span, formatProviderAddress(provider), 0);
}

function setAttributes(splicer: Splicer, instance: StateInstance, attributes: JsonObject): void {
  const owner = (): string => formatAddress(instance.address);
  const span = memberOf(instance.span, 'attributes');
  if (!span || instance.flat) {
    throw new InputError(
      `${owner()} is stored as Terraform 0.11 wrote it. Run \`terraform apply -refresh-only\` first.`,
    );
  }
  const exactNumber = exactNumbersIn(splicer.textOf(span), owner);
  splicer.replace(span, attributes, DEPTH.instance + 1, { isAttributes: true, exactNumber });
}

function differs<Value>(wanted: Value | undefined, stored: Value): wanted is Value {
  return wanted !== undefined && !isDeepStrictEqual(wanted, stored);
}

function editInstance(splicer: Splicer, instance: StateInstance, edit: InstanceEdit, renames: Renames): void {
  const { span } = instance;

  if (differs(edit.attributes, instance.attributes)) setAttributes(splicer, instance, edit.attributes);
  const { attributes, sensitivePaths = instance.sensitivePaths } = edit;
  const isRespelt = (path: AttributePath): boolean =>
    entersObject(attributes, path) !== entersObject(instance.attributes, path);
  if (differs(edit.sensitivePaths, instance.sensitivePaths) || (attributes && sensitivePaths.some(isRespelt))) {
    const stored = splicer.valueOf(memberOf(span, 'sensitive_attributes'));
    const paths = writeSensitivePaths(sensitivePaths, stored, attributes);
    splicer.set(span, DEPTH.instance, 'sensitive_attributes', paths, ['attributes', 'attributes_flat']);
  }

  const dependencies = instance.dependencies.map((address) => renames.apply(address));
  if (differs(dependencies, instance.dependencies))
    splicer.set(span, DEPTH.instance, 'dependencies', dependencies.sort(), []);
  if (differs(edit.schemaVersion, instance.schemaVersion))
    splicer.set(span, DEPTH.instance, 'schema_version', edit.schemaVersion, ['attributes']);
  const dropped = [...(edit.dropPrivate ? ['private'] : []), ...(edit.dropIdentity ? IDENTITY : [])];
  if (dropped.length > 0) splicer.rearrange(span, DEPTH.instance, ({ key = '' }) => dropped.includes(key));
}

function renameInCheckResults(splicer: Splicer, parent: Span, renames: Renames): void {
  for (const child of parent.children) {
    if (child.key !== 'config_addr' && child.key !== 'object_addr') {
      renameInCheckResults(splicer, child, renames);
      continue;
    }
    const address = splicer.valueOf(child);
    if (typeof address === 'string' && renames.apply(address) !== address) {
      splicer.replace(child, renames.apply(address), 0);
    }
  }
}

function setOutputs(splicer: Splicer, { span, outputs }: State, changed: ReadonlyMap<string, JsonObject>): void {
  if (changed.size === 0) return;
  const stored = memberOf(span, 'outputs');
  const names = Object.keys(outputs);
  if (!stored || names.length === 0) return splicer.set(span, 0, 'outputs', Object.fromEntries(changed), ['lineage']);
  for (const [name, output] of changed) splicer.set(stored, 1, name, output, names);
}

function storedInstances(instances: NewResource['instances'], renames: Renames): JsonObject[] {
  return instances.map(({ key, attributes, dependencies }) => ({
    index_key: key,
    schema_version: 0,
    attributes,
    sensitive_attributes: [],
    dependencies: dependencies?.map((address) => renames.apply(address)).sort(),
  }));
}

function storedResource({ modules, mode, type, name, provider, instances }: NewResource, renames: Renames): JsonObject {
  return {
    ...{ module: formatModuleAddress(modules) || undefined, mode, type, name },
    provider: formatProviderAddress(provider),
    instances: storedInstances(instances, renames),
  };
}

function refuseCollisions(state: State, edits: StateEdits): void {
  const typeOf = (resource: StateResource): string => edits.resources?.get(resource)?.type ?? resource.type;
  const taken = new Set(state.resources.filter((it) => typeOf(it) === it.type).map(formatAddress));
  const renamed = state.resources.filter((it) => typeOf(it) !== it.type).map((it) => ({ ...it, type: typeOf(it) }));
  for (const address of [...renamed, ...(edits.added ?? [])].map(formatAddress)) {
    if (taken.has(address)) {
      throw new InputError(`${state.name} would hold ${address} twice. Rename one with \`terraform state mv\` first.`);
    }
    taken.add(address);
  }
}

/** The text of `state` after `edits`. If they change anything, the serial is one higher; if not, it is the same text. */
export function editState(state: State, edits: StateEdits): string {
  const splicer = new Splicer(state.text);
  const renames = new Renames(edits.resources);
  refuseCollisions(state, edits);

  const kept = state.resources.filter((resource) => !edits.removed?.has(resource));
  for (const resource of kept) {
    const edit = edits.resources?.get(resource) ?? {};
    const { type, added } = edit;
    if (differs(type, resource.type)) splicer.set(resource.span, DEPTH.resource, 'type', type, []);
    setProvider(splicer, resource, edit);
    for (const instance of resource.instances) {
      setProvider(splicer, instance, edit);
      editInstance(splicer, instance, edits.instances?.get(instance) ?? {}, renames);
    }
    const list = added && memberOf(resource.span, 'instances');
    if (list) splicer.rearrange(list, DEPTH.resource + 1, () => false, storedInstances(added, renames));
  }

  const keptSpans = new Set(kept.map(({ span }) => span));
  const added = (edits.added ?? []).map((resource) => storedResource(resource, renames));
  const list = memberOf(state.span, 'resources');
  if (list) splicer.rearrange(list, DEPTH.resources, (span) => !keptSpans.has(span), added);

  setOutputs(splicer, state, edits.outputs ?? new Map());
  const checkResults = memberOf(state.span, 'check_results');
  if (checkResults) renameInCheckResults(splicer, checkResults, renames);

  if (!splicer.changed) return state.text;
  splicer.set(state.span, 0, 'serial', state.serial + 1, []);
  return splicer.toString();
}

/** The text of `state` with only its serial changed. */
export function withSerial(state: State, serial: number): string {
  const splicer = new Splicer(state.text);
  splicer.set(state.span, 0, 'serial', serial, []);
  return splicer.toString();
}

/** The text of `state` as the successor of `earlier`, whose lineage a backend may have chosen. */
export function continuing(earlier: State, state: State): string {
  const splicer = new Splicer(state.text);
  splicer.set(state.span, 0, 'serial', earlier.serial + 1, []);
  splicer.set(state.span, 0, 'lineage', earlier.lineage, []);
  return splicer.toString();
}

/** The text of a state with nothing in it, and a lineage of its own. */
export function emptyState(): string {
  const state = {
    version: 4,
    terraform_version: '1.0.0',
    serial: 0,
    lineage: randomUUID(),
    outputs: {},
    resources: [],
  };
  return `${JSON.stringify(state, null, 2)}\n`;
}
