import { join, resolve } from 'node:path';
import { InputError } from '../util/errors.ts';
import { isJsonObject, type Json, objectsIn, stringIn } from '../util/json.ts';
import type { Declaration } from './declaration.ts';
import { type Module, readModule } from './module.ts';
import { constantOf } from './settings.ts';
import type { Sources } from './sources.ts';

/** A module in one place of the tree of calls. */
export interface ModuleNode {
  module: Module;
  /** Downloaded by `terraform init`, or part of a module that was. Its files must not be edited. */
  remote: boolean;
  children: Map<string, ModuleNode>;
}

/** A call whose module is not on disk: a remote one before `terraform init`, or a wrong path. */
export interface UnresolvedCall extends Declaration {
  /** The names of the calls that lead to it, itself last. */
  names: string[];
  source?: string;
}

/** Reads each folder once, however many configurations and calls lead to it. */
export class ModuleReader {
  readonly sources: Sources;
  readonly #modules = new Map<string, Promise<Module>>();

  constructor(sources: Sources) {
    this.sources = sources;
  }

  read(dir: string): Promise<Module> {
    const module = this.#modules.get(resolve(dir)) ?? readModule(dir, this.sources);
    this.#modules.set(resolve(dir), module);
    return module;
  }
}

export function localSourceOf({ block }: Declaration): string | undefined {
  const source = constantOf(block, 'source');
  return typeof source === 'string' && /^\.\.?([/\\]|$)/.test(source) ? source.replaceAll('\\', '/') : undefined;
}

export function isEmpty(module: Module): boolean {
  return module.files.length + module.jsonFiles.length === 0;
}

/** The folders of downloaded modules, by their calls' names joined with dots. */
function readManifest(path: string, sources: Sources): Map<string | undefined, string | undefined> {
  const text = sources.read(path) ?? '{}';
  try {
    const manifest = JSON.parse(text) as Json;
    const records = objectsIn(isJsonObject(manifest) ? manifest.Modules : undefined);
    return new Map(records.map((record) => [stringIn(record.Key), stringIn(record.Dir)]));
  } catch {
    throw new InputError(`${path} is not valid JSON. Run terraform init to write it again.`);
  }
}

const MAX_CALL_DEPTH = 32;

export async function readTree(
  dir: string,
  dataDir: string,
  reader: ModuleReader,
): Promise<{ tree: ModuleNode; unresolved: UnresolvedCall[] }> {
  const downloads = readManifest(join(dataDir, 'modules', 'modules.json'), reader.sources);
  const unresolved: UnresolvedCall[] = [];

  async function visit(module: Module, remote: boolean, above: string[]): Promise<ModuleNode> {
    if (above.length > MAX_CALL_DEPTH) {
      throw new InputError(`The module in ${module.dir} calls itself, or lies more than ${MAX_CALL_DEPTH} calls deep.`);
    }
    const children = new Map<string, ModuleNode>();
    for (const [name, call] of module.calls) {
      const names = [...above, name];
      const [local, downloaded] = [localSourceOf(call), downloads.get(names.join('.'))];
      const folder = local ? join(module.dir, local) : downloaded && resolve(dir, downloaded);
      const child = folder ? await reader.read(folder) : undefined;
      const source = constantOf(call.block, 'source');
      if (child && !isEmpty(child)) children.set(name, await visit(child, remote || !local, names));
      else unresolved.push({ ...call, names, ...(typeof source === 'string' && { source }) });
    }
    return { module, remote, children };
  }

  return { tree: await visit(await reader.read(dir), false, []), unresolved };
}
