import type { ProviderVersion } from '../hcl/lock-file.ts';
import { formatAddress, parseAddress, type ModuleStep, type ResourceAddress } from '../hcl/address.ts';
import { valueAt, type AttributePath } from '../util/attribute-path.ts';
import { isJsonObject, type Json, type JsonObject, objectsIn, stringIn, stringsIn } from '../util/json.ts';
import { oncePer } from '../util/memo.ts';
import type { Plan, ResourceChange } from './plan.ts';

// Plan JSON's `configuration` has constants and references, but no trace of locals, `dynamic` blocks or `lifecycle`.

export function constraintsIn({ configuration }: Plan): ProviderVersion[] {
  const providers = configuration?.provider_config;
  return objectsIn(isJsonObject(providers) ? (Object.values(providers) as Json[]) : []).flatMap((provider) => {
    const [source, version] = [stringIn(provider.full_name), stringIn(provider.version_constraint)];
    return source && version ? [{ source, version }] : [];
  });
}

function moduleAt({ configuration }: Plan, modules: readonly ModuleStep[]): Json | undefined {
  return valueAt(configuration, ['root_module', ...modules.flatMap(({ name }) => ['module_calls', name, 'module'])]);
}

const resourcesOf = oncePer(
  (module: JsonObject) => new Map(objectsIn(module.resources).map((resource) => [resource.address, resource])),
);

function expressionsOf(plan: Plan, address: ResourceAddress): JsonObject | undefined {
  const module = moduleAt(plan, address.modules);
  const local = formatAddress({ ...address, modules: [], key: undefined });
  const resource = isJsonObject(module) ? resourcesOf(module).get(local) : undefined;
  return resource && (isJsonObject(resource.expressions) ? resource.expressions : {});
}

/** The arguments of the block that declares a resource. A nested block is a list, and an argument an object. */
export function declarationOf(plan: Plan, address: string): JsonObject | undefined {
  const parsed = plan.configuration && parseAddress(address);
  return parsed && expressionsOf(plan, parsed);
}

const referencesOf = (expression: Json | undefined): string[] => stringsIn(valueAt(expression, ['references']));

/** Changes by their module instance and block, whatever their own key. */
const pendingByBlock = oncePer((plan: Plan) => {
  const blocks = new Map<string, ResourceChange>();
  for (const change of plan.changes) {
    const address = change.action === 'no-op' ? undefined : parseAddress(change.address);
    if (address) blocks.set(formatAddress({ ...address, key: undefined }), change);
  }
  return blocks;
});

/** Follows one reference through module inputs and outputs to the resources that it ends at. */
function follow(plan: Plan, modules: ModuleStep[], reference: string, seen: Set<string>): ResourceChange[] {
  const visit = JSON.stringify([modules, reference]);
  if (seen.has(visit)) return [];
  seen.add(visit);
  const onward = (scope: ModuleStep[], expression: Json | undefined): ResourceChange[] =>
    referencesOf(expression).flatMap((inner) => follow(plan, scope, inner, seen));

  const [call, parent] = [modules.at(-1), modules.slice(0, -1)];
  const [, variable] = /^var\.([\w-]+)$/.exec(reference) ?? [];
  if (variable && call) {
    return onward(parent, valueAt(moduleAt(plan, parent), ['module_calls', call.name, 'expressions', variable]));
  }
  const [, name, output] = /^module\.([\w-]+)\.([\w-]+)$/.exec(reference) ?? [];
  if (name && output) {
    const child = [...modules, { name }];
    return onward(child, valueAt(moduleAt(plan, child), ['outputs', output, 'expression']));
  }
  // Terraform lists a resource by itself beside each reference to one of its attributes.
  const target = parseAddress(reference);
  const pending = target && pendingByBlock(plan).get(formatAddress({ ...target, modules, key: undefined }));
  return pending ? [pending] : [];
}

/** What the argument at or around `path` refers to, and which of the plan's other changes lie behind that. */
export function sourcesOf(
  plan: Plan,
  address: string,
  path: AttributePath,
): { references: string[]; changes: ResourceChange[] } {
  const modules = parseAddress(address)?.modules ?? [];
  const declaration = declarationOf(plan, address);
  const references = path.flatMap((_, index) => referencesOf(valueAt(declaration, path.slice(0, index + 1))));
  const seen = new Set<string>();
  return {
    references,
    changes: [...new Set(references.flatMap((reference) => follow(plan, modules, reference, seen)))],
  };
}
