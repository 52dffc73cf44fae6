import type { LoggedError } from '../../diagnose/logged-error.ts';
import { locate } from '../../hcl/locate.ts';
import type { SourceFile } from '../../hcl/syntax.ts';
import { blocksOf, nameOf } from '../../hcl/walk.ts';
import type { ResourceConfig } from '../../terraform/resource-config.ts';
import { valueAt, type AttributePath } from '../../util/attribute-path.ts';
import type { Location } from '../../util/location.ts';
import type { PlanContext } from '../plan/context.ts';

const OF_PROVIDER = 'provider.';

/** With several provider blocks, the log does not say which one a resource used. */
function inProviderBlock(name: string, sources: readonly SourceFile[]): Location | undefined {
  const [only, second] = sources.flatMap((file) =>
    blocksOf(file.body, 'provider').flatMap((block) => (block.labels[0] === 'proxmox' ? { file, block } : [])),
  );
  const item = only?.block.items.find((it) => nameOf(it) === name);
  return only && item && !second ? locate(only.file, item.start) : undefined;
}

/** Of several blocks of one type, the log does not say which failed, so this is the first that sets the argument. */
function inResource(dotted: string, config: ResourceConfig): Location | undefined {
  const [name = '', ...inner] = dotted.split('.');
  const blocks = config.values[name];
  const indexes = inner.length > 0 && Array.isArray(blocks) ? [...blocks.keys()] : [0];
  const isSet = (path: AttributePath): boolean =>
    valueAt(config.values, path) !== undefined || valueAt(config.unknown, path) === true;
  const path = indexes
    .map((index) => [name, ...inner.flatMap((step, depth) => [depth === 0 ? index : 0, step])])
    .find(isSet);
  return path && config.locate(path);
}

/** The first of some arguments that the HCL sets, or else the block of the resource that the error names. */
export function locateError(
  { address, location, stage }: LoggedError,
  paths: readonly string[],
  { configOf, sources = [] }: PlanContext & { sources?: readonly SourceFile[] },
): Location | undefined {
  // Terraform has pointed at the argument itself.
  if (location && stage === 'validate') return undefined;
  const config = address === undefined ? undefined : configOf?.(address);
  const places = paths.map((path) =>
    path.startsWith(OF_PROVIDER)
      ? inProviderBlock(path.slice(OF_PROVIDER.length), sources)
      : config && inResource(path, config),
  );
  return places.find(Boolean) ?? (location ? undefined : config?.locate([]));
}
