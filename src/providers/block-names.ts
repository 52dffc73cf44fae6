import type { BlockLookup } from '../hcl/json/language.ts';
import { type ProviderName, recordedVersions } from './releases.ts';
import { providerOfType } from './resource-types.ts';
import { type BlockSchema, loadSchema, withAttributesAsBlocks } from './schema.ts';

const PROVIDERS: ProviderName[] = ['telmate', 'bpg'];

function blockAt(schema: BlockSchema | undefined, [name, ...rest]: string[]): BlockSchema | undefined {
  return name === undefined || !schema ? schema : blockAt(schema.blocks.get(name), rest);
}

/** Asks every recorded release, since the file is read before it tells which one it was written for. */
export const proxmoxBlocks: BlockLookup = ({ type, labels: [name = ''] }, path) => {
  const isSettings = type === 'provider' && /proxmox|pve|telmate|bpg/i.test(name);
  const schemas = PROVIDERS.filter(
    (provider) => isSettings || (type === 'resource' && providerOfType(name) === provider),
  )
    .flatMap((provider) => recordedVersions(provider).map((version) => loadSchema({ provider, version })))
    .flatMap(({ provider, resources }) => (isSettings ? provider : (resources.get(name) ?? [])));
  if (schemas.some((schema) => !blockAt(schema, path) && blockAt(withAttributesAsBlocks(schema), path))) return 'list';
  return schemas.some((schema) => blockAt(schema, path)) ? 'block' : undefined;
};
