import type { ResourceAddress } from '../../hcl/address.ts';
import type { ResourceInstance } from '../../hcl/configuration.ts';
import type { Placed } from '../../hcl/declaration.ts';
import { blockValue, expandBlock, locatePath } from '../../hcl/expand.ts';
import { isOverride } from '../../hcl/file-names.ts';
import { ModuleInstance } from '../../hcl/module-instance.ts';
import { blocksIn, type Module } from '../../hcl/module.ts';
import { constantOf, pathOf, providerNameOf, requiredProviders } from '../../hcl/settings.ts';
import type { Expression } from '../../hcl/syntax.ts';
import { knownPart, UNKNOWN, unknownMarks } from '../../hcl/value.ts';
import { attributeOf, blocksOf } from '../../hcl/walk.ts';
import type { ConfiguredProvider } from '../../rules/config-contract.ts';
import { hasMark, marksAt } from '../../terraform/marks.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { JsonObject } from '../../util/json.ts';
import type { Location } from '../../util/location.ts';
import { oncePer, remembered } from '../../util/memo.ts';

export interface ProviderBlock extends ConfiguredProvider {
  /** Prints as `provider.proxmox`, or with an alias as `provider.proxmox.root`. */
  address: ResourceAddress;
  locate(path: AttributePath): Location;
}

/** `proxmox`, or `proxmox.root`. */
const referenceIn = (expression: Expression): string | undefined => pathOf(expression)?.join('.');

/** The same module where each root variable that no file or flag sets is unknown: `TF_VAR_` may replace its default. */
const withoutDefaults = oncePer((instance: ModuleInstance): ModuleInstance | undefined => {
  const [outer, step] = [instance.caller?.scope.module, instance.path.at(-1)];
  if (outer && step) return withoutDefaults(outer)?.child(step);
  const { root, node, module } = instance;
  const unknown = [...module.variables.keys()].map((name) => [name, UNKNOWN] as const);
  return new ModuleInstance({ ...root, inputs: new Map([...unknown, ...root.inputs]) }, node);
});

function evaluateBlock(owner: ModuleInstance, placed: Placed, reference: string): ProviderBlock {
  const expanded = expandBlock(placed.block, owner.scope);
  const value = blockValue(expanded);
  const [values, unknown] = [knownPart(value), unknownMarks(value)];
  return {
    address: { modules: owner.path, mode: 'managed', type: 'provider', name: reference },
    certain: knownPart(blockValue(expandBlock(placed.block, withoutDefaults(owner)?.scope ?? {}))) as JsonObject,
    has: (name) => expanded.attributes.has(name),
    sets: (...path) => Boolean(valueAt(values, path)) || hasMark(marksAt(unknown, path)),
    locate: (path) => locatePath({ ...placed, written: [placed] }, expanded, path),
  };
}

function passedAs(instance: ModuleInstance, reference: string): string | undefined {
  const passed = instance.caller && attributeOf(instance.caller.block, 'providers')?.expression;
  if (!passed) return reference.includes('.') ? undefined : reference;
  const entry = passed.kind === 'object' ? passed.entries.find(({ key }) => referenceIn(key) === reference) : undefined;
  return entry && referenceIn(entry.value);
}

const blocksOfModule = oncePer<ModuleInstance, Map<string, ProviderBlock | undefined>>(() => new Map());

function resolve(instance: ModuleInstance, reference: string): ProviderBlock | undefined {
  return remembered(blocksOfModule(instance), reference, () => {
    const [name, alias] = reference.split('.');
    const own = blocksIn(instance.module, 'provider').filter(
      ({ block }) => block.labels[0] === name && constantOf(block, 'alias') === alias,
    );
    const [placed] = own;
    if (own.some(({ file }) => isOverride(file.path))) return undefined;
    // An empty block in a called module only stands for the caller's.
    if (placed?.block.items.some((item) => item.kind === 'block' || item.name !== 'alias')) {
      return evaluateBlock(instance, placed, reference);
    }
    const [outer, passed] = [instance.caller?.scope.module, passedAs(instance, reference)];
    return outer && passed ? resolve(outer, passed) : undefined;
  });
}

/** The provider block that a resource uses, through the modules that pass it on. Nothing if that is in any doubt. */
export function providerBlockOf(instance: ResourceInstance): ProviderBlock | undefined {
  const chosen = attributeOf(instance.block, 'provider');
  const reference = chosen ? referenceIn(chosen.expression) : providerNameOf(instance);
  return instance.scope.module && reference ? resolve(instance.scope.module, reference) : undefined;
}

const namesWithSource = oncePer(
  (module: Module) => new Set(requiredProviders(module).flatMap(({ name, source }) => (source ? name : []))),
);

/** Whether a called module leaves out the source that a module above it names. Where none does, a tool may generate it. */
export function lacksProviderSource(instance: ResourceInstance): boolean {
  const name = providerNameOf(instance);
  const hasSource = ({ module }: ModuleInstance): boolean => namesWithSource(module).has(name);
  const own = instance.scope.module;
  if (!own?.caller || hasSource(own)) return false;
  const first = [...own.module.resources.values()].find((it) => it.mode === 'managed' && providerNameOf(it) === name);
  if (first?.block !== instance.block) return false;
  let outer = own.caller.scope.module;
  while (outer && !hasSource(outer)) outer = outer.caller?.scope.module;
  return outer !== undefined;
}

/** The types of the provisioners that have no `connection` block, of their own or of the resource. */
export function unconnectedProvisioners({ block }: ResourceInstance): string[] {
  if (blocksOf(block, 'connection').length > 0) return [];
  return blocksOf(block, 'provisioner')
    .filter((provisioner) => blocksOf(provisioner, 'connection').length === 0)
    .flatMap(({ labels }) => labels);
}
