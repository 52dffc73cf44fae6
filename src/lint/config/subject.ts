import type { ResourceInstance } from '../../hcl/configuration.ts';
import { blockValue, expandBlock, partsAlong, type ExpandedBlock } from '../../hcl/expand.ts';
import { isSensitive } from '../../hcl/sensitivity.ts';
import { ignoredPaths } from '../../hcl/settings.ts';
import { knownPart, unknownMarks } from '../../hcl/value.ts';
import { volatileArguments } from '../../hcl/volatile.ts';
import { guestKindOf } from '../../providers/resource-types.ts';
import { convertToSchema } from '../../providers/schema-fit.ts';
import type { BlockSchema } from '../../providers/schema.ts';
import type { ConfiguredResource } from '../../rules/config-contract.ts';
import type { WrittenResource } from '../../rules/own-contract.ts';
import { formatAddress, formatModuleAddress } from '../../hcl/address.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { Json, JsonObject } from '../../util/json.ts';
import { MASK, type SecretSet } from '../../util/secrets.ts';
import { isSecretAt, showValue } from '../plan/secrets.ts';
import type { LocalState } from './local-state.ts';
import { lacksProviderSource, providerBlockOf, unconnectedProvisioners } from './provider-block.ts';
import type { ReleaseSchemas } from './releases.ts';

/** What an instance's HCL comes to, under any release. */
export interface Evaluated {
  instance: ResourceInstance;
  type: string;
  expanded: ExpandedBlock;
  values: JsonObject;
  unknown: Json;
}

export function evaluateInstance(instance: ResourceInstance): Evaluated {
  const expanded = expandBlock(instance.block, instance.scope);
  const value = blockValue(expanded);
  return {
    instance,
    type: instance.type,
    expanded,
    values: knownPart(value) as JsonObject,
    unknown: unknownMarks(value),
  };
}

function covers(entry: AttributePath, path: AttributePath): boolean {
  let matched = 0;
  for (const step of path) {
    if (step === entry[matched]) matched++;
    else if (typeof step === 'string' || typeof entry[matched] === 'number') break;
  }
  return matched === entry.length;
}

function isSensitiveAt(expanded: ExpandedBlock, path: AttributePath): boolean {
  const { blocks, attribute } = partsAlong(expanded, path);
  return attribute !== undefined && isSensitive(attribute.expression, blocks.at(-1)?.scope ?? expanded.scope);
}

/** What a rule can ask of any provider's resource. */
export function writtenIn(
  { instance, type, expanded, values: written, unknown }: Evaluated,
  schema: BlockSchema | undefined,
  secrets: SecretSet,
): Omit<WrittenResource, 'address' | 'guest'> & Pick<ConfiguredResource, 'ignoreChanges'> {
  const values = schema ? convertToSchema(written, schema) : written;
  const ignoreChanges = ignoredPaths(instance.block).map(({ path }) => path);
  const isUnknown = (...path: AttributePath): boolean => hasMark(marksAt(unknown, path));
  return {
    type,
    values,
    ignoreChanges,
    isUnknown,
    isUnset(...path) {
      const value = valueAt(values, path) ?? null;
      const isNoBlock = Array.isArray(value) && value.length === 0 && !partsAlong(expanded, path).attribute;
      return (value === null || isNoBlock) && !isUnknown(...path);
    },
    isIgnored: (...path) => ignoreChanges.some((entry) => covers(entry, path)),
    show: (...path) =>
      isSecretAt(path, valueAt(values, path)) || isSensitiveAt(expanded, path)
        ? MASK
        : showValue(valueAt(values, path), secrets),
  };
}

/** The engine's side of `ConfiguredResource`. */
export function subjectOf(
  evaluated: Evaluated,
  { release, nearest, around, isNewestCandidate = true }: ReleaseSchemas,
  { state, secrets }: { state?: LocalState; secrets: SecretSet },
): ConfiguredResource {
  const { instance, type, expanded, unknown } = evaluated;
  return {
    ...writtenIn(evaluated, nearest(type), secrets),
    release,
    isNewestCandidate,
    guestKind: guestKindOf(type),
    unknown,
    schemas: around(type),
    state: state?.byAddress.get(formatAddress(instance.address)),
    orphans: state?.orphans.get(formatModuleAddress(instance.address.modules)) ?? [],
    provider: providerBlockOf(instance),
    lacksProviderSource: lacksProviderSource(instance),
    unconnectedProvisioners: unconnectedProvisioners(instance),
    volatileArguments: () => volatileArguments(expanded),
  };
}
