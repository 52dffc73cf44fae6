import { InputError, messageOf } from '../../util/errors.ts';
import { isJsonObject, type Json, type JsonObject, stringIn, stringsIn } from '../../util/json.ts';
import { currentMasker } from '../../util/masker.ts';
import { merged } from '../../util/merge.ts';
import { formatAddress, parseModuleAddress, type ResourceAddress } from '../../hcl/address.ts';
import { describeLookAlike, describeNonJson } from './look-alikes.ts';
import { memberOf, outline, type Span } from './outline.ts';
import { parseProviderAddress, type ProviderAddress } from './provider-address.ts';
import { addStateSecrets } from './secrets.ts';
import { readSensitivePaths } from './sensitive-paths.ts';
import type { State, StateInstance, StateResource } from './state.ts';

/** Down to the members of an instance. */
const OUTLINE_DEPTH = 5;

type Damaged = (fault: string) => InputError;

/** The objects of the list `parent[key]`, each with its span. */
function itemsOf(parent: JsonObject, span: Span, key: string, damaged: Damaged): [JsonObject, Span][] {
  const items = parent[key] ?? [];
  if (!Array.isArray(items)) throw damaged(`"${key}" is not a list`);
  return (memberOf(span, key)?.children ?? []).map((child, index) => {
    const item = items[index];
    if (!isJsonObject(item)) throw damaged(`an entry of "${key}" is not an object`);
    return [item, child];
  });
}

/** Terraform drops a resource without a word if this does not parse, so it is checked here. */
function readProvider(stored: Json | undefined, owner: ResourceAddress, damaged: Damaged): ProviderAddress {
  const provider = parseProviderAddress(stringIn(stored) ?? '');
  if (!provider) throw damaged(`${formatAddress(owner)} has no valid provider address`);
  return provider;
}

/** The plugin SDK notes a schema version of 0 only at an import. A refresh keeps that note, and an update drops it. */
const hasImportMark = (stored: JsonObject): boolean =>
  Buffer.from(stringIn(stored.private) ?? '', 'base64').includes('"schema_version":"0"');

function readInstance(
  [stored, span]: [JsonObject, Span],
  owner: ResourceAddress,
  shared: ProviderAddress | undefined,
  damaged: Damaged,
): StateInstance {
  const key = stored.index_key ?? undefined;
  if (key !== undefined && typeof key !== 'string' && !(typeof key === 'number' && Number.isInteger(key))) {
    throw damaged(`${formatAddress(owner)} has an index_key that is no string and no whole number`);
  }
  const address = key === undefined ? owner : merged(owner, { key });
  const flat = !isJsonObject(stored.attributes);
  if (flat && !isJsonObject(stored.attributes_flat)) throw damaged(`${formatAddress(address)} has no attributes`);
  return {
    address,
    deposed: stringIn(stored.deposed) || undefined,
    status: stored.status === 'tainted' ? 'tainted' : undefined,
    imported: hasImportMark(stored) || undefined,
    provider: shared && stored.provider === undefined ? shared : readProvider(stored.provider, address, damaged),
    schemaVersion: typeof stored.schema_version === 'number' ? stored.schema_version : 0,
    attributes: isJsonObject(stored.attributes) ? stored.attributes : {},
    flat,
    sensitivePaths: readSensitivePaths(stored.sensitive_attributes),
    dependencies: stringsIn(stored.dependencies),
    span,
  };
}

function readResource([stored, span]: [JsonObject, Span], damaged: Damaged): StateResource {
  const { mode, type, name } = stored;
  const modules = parseModuleAddress(stringIn(stored.module) ?? '');
  if (!modules || (mode !== 'managed' && mode !== 'data') || typeof type !== 'string' || typeof name !== 'string') {
    throw damaged('a resource has no valid module, mode, type or name');
  }
  const address = { modules, mode, type, name } as const;
  const shared = stored.provider === undefined ? undefined : readProvider(stored.provider, address, damaged);
  const instances = itemsOf(stored, span, 'instances', damaged).map((it) => readInstance(it, address, shared, damaged));
  const provider = shared ?? instances[0]?.provider ?? readProvider(undefined, address, damaged);
  return { ...address, provider, instances, span };
}

function refuseDuplicates(resources: StateResource[], damaged: Damaged): void {
  const seen = new Set<string>();
  for (const { address, deposed = '' } of resources.flatMap((resource) => resource.instances)) {
    const identity = `${formatAddress(address)} ${deposed}`;
    if (seen.has(identity)) throw damaged(`${formatAddress(address)} is in it twice`);
    seen.add(identity);
  }
}

function parseDocument(text: string, name: string): JsonObject {
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${name} ${describeNonJson(text, messageOf(error))}`);
  }
  const lookAlike = describeLookAlike(document);
  if (lookAlike) throw new InputError(`${name} ${lookAlike}`);
  return document as JsonObject;
}

/** Reads a state of version 4. For anything else it throws an `InputError` that says what `name` is instead. */
export function parseState(text: string, name: string): State {
  const damaged: Damaged = (fault) => new InputError(`${name} is damaged: ${fault}. Fix it, or use its backup.`);
  const document = parseDocument(text, name);
  const { serial, lineage, outputs } = document;
  if (typeof serial !== 'number' || !Number.isSafeInteger(serial) || serial < 0)
    throw damaged('it has no valid serial');
  if (typeof lineage !== 'string') throw damaged('it has no lineage');
  const span = outline(text, OUTLINE_DEPTH, name);
  const resources = itemsOf(document, span, 'resources', damaged).map((item) => readResource(item, damaged));
  refuseDuplicates(resources, damaged);
  const state = { name, text, serial, lineage, outputs: isJsonObject(outputs) ? outputs : {}, resources, span };
  currentMasker().learn((masker) => addStateSecrets(masker, state));
  return state;
}
