import { parseAddress } from '../hcl/address.ts';
import type { Configuration, ResourceInstance } from '../hcl/configuration.ts';
import { blockValue, expandBlock, locatePath } from '../hcl/expand.ts';
import type { ProviderVersion } from '../hcl/lock-file.ts';
import { blocksIn } from '../hcl/module.ts';
import { ignoredPaths, requiredProviders } from '../hcl/settings.ts';
import type { Block } from '../hcl/syntax.ts';
import { knownPart, unknownMarks } from '../hcl/value.ts';
import { nameOf } from '../hcl/walk.ts';
import type { ResourceConfig } from '../terraform/resource-config.ts';
import type { AttributePath } from '../util/attribute-path.ts';
import type { Json, JsonObject } from '../util/json.ts';
import type { Location } from '../util/location.ts';
import { oncePer } from '../util/memo.ts';

const ignoredIn = oncePer((block: Block) => ignoredPaths(block).map(({ path }) => path));

/** Evaluates nothing until it is asked: most resources need only the place of one argument. */
class InstanceConfig implements ResourceConfig {
  private evaluated?: Pick<ResourceConfig, 'values' | 'unknown'>;

  constructor(private readonly instance: ResourceInstance) {}

  get values(): JsonObject {
    return this.evaluate().values;
  }

  get unknown(): Json {
    return this.evaluate().unknown;
  }

  get ignoreChanges(): AttributePath[] {
    return ignoredIn(this.instance.block);
  }

  locate(path: AttributePath): Location {
    const { block, scope } = this.instance;
    const items = block.items.filter((item) => nameOf(item) === path[0]);
    return locatePath(this.instance, expandBlock({ ...block, items }, scope), path);
  }

  private evaluate(): Pick<ResourceConfig, 'values' | 'unknown'> {
    if (!this.evaluated) {
      const value = blockValue(expandBlock(this.instance.block, this.instance.scope));
      this.evaluated = { values: knownPart(value) as JsonObject, unknown: unknownMarks(value) };
    }
    return this.evaluated;
  }
}

export function resourceConfigIn(configuration: Configuration, address: string): ResourceConfig | undefined {
  const parsed = parseAddress(address);
  const instance = parsed && configuration.find(parsed);
  return instance && new InstanceConfig(instance);
}

/** The arguments of each `provider "proxmox"` block of the root module, as far as they are known. */
export function providerSettingsIn({ root, scope }: Configuration): JsonObject[] {
  return blocksIn(root, 'provider')
    .filter(({ block }) => block.labels[0]?.includes('proxmox'))
    .map(({ block }) => knownPart(blockValue(expandBlock(block, scope))) as JsonObject);
}

export function constraintsOf({ modules }: Configuration): ProviderVersion[] {
  return modules
    .flatMap(requiredProviders)
    .flatMap(({ source, constraint }) => (source && constraint ? [{ source, version: constraint }] : []));
}
