import { join, resolve } from 'node:path';
import { valueAt } from '../util/attribute-path.ts';
import { InputError } from '../util/errors.ts';
import { jsonIn, objectsIn, stringIn } from '../util/json.ts';
import { remembered } from '../util/memo.ts';
import { type Declaration, fileOf, type Placed } from './declaration.ts';
import { evaluate } from './evaluate.ts';
import type { BlockLookup } from './json/language.ts';
import { type Module, readModule } from './module.ts';
import { ModuleInstance } from './module-instance.ts';
import { constantOf } from './settings.ts';
import type { Sources } from './sources.ts';
import type { Value } from './value.ts';
import { attributeOf } from './walk.ts';

/** A module in one place of the tree of calls. */
export interface ModuleNode {
  module: Module;
  /** Downloaded by `terraform init`, or part of a module that was. Its files must not be edited. */
  remote: boolean;
  children: Map<string, ModuleNode>;
}

/** A call whose module was not found: a remote one before `terraform init`, a wrong path, or an unknown `source`. */
export interface UnresolvedCall extends Declaration {
  /** The names of the calls that lead to it, itself last. */
  names: string[];
  /** Nothing if it depends on an unknown value. */
  source?: string;
}

/** What `terraform init` fetched for a call, and the source and version that the call had then. */
export interface Download {
  dir: string;
  source?: string;
  version?: string;
}

/** A call of a module that is downloaded. `file` is the one that pins it. */
export interface RemoteCall extends Placed {
  /** As messages name it: `module.a.module.b`. */
  name: string;
  source: string;
  version?: string;
  /** Whether it stands in a downloaded module itself. */
  isNested: boolean;
  download?: Download;
  /** The folder that it was read from, if any. */
  dir?: string;
}

/** The folder to read a downloaded module from. By default, that is its download. */
export type FolderChoice = (call: RemoteCall) => string | undefined;

/** Reads each folder once, however many configurations and calls lead to it. */
export class ModuleReader {
  readonly #modules = new Map<string, Promise<Module>>();

  constructor(
    readonly sources: Sources,
    private readonly blocks?: BlockLookup,
  ) {}

  read(dir: string): Promise<Module> {
    return remembered(this.#modules, resolve(dir), () => readModule(dir, this.sources, this.blocks));
  }
}

function asLocal(source: Value | undefined): string | undefined {
  return typeof source === 'string' && /^\.\.?([/\\]|$)/.test(source) ? source.replaceAll('\\', '/') : undefined;
}

/** Nothing if it needs a variable or a local. `Configuration.modules` has the folders of those calls too. */
export function localSourceOf({ block }: Declaration): string | undefined {
  return asLocal(constantOf(block, 'source'));
}

/** The downloaded modules, by their calls' names joined with dots. */
function readManifest(path: string, workingDir: string, sources: Sources): Map<string | undefined, Download> {
  const manifest = jsonIn(sources.read(path) ?? '{}');
  if (manifest === undefined) throw new InputError(`${path} is not valid JSON. Run terraform init to write it again.`);
  const entries = objectsIn(valueAt(manifest, ['Modules'])).flatMap(({ Key, Dir, Source, Version }) => {
    if (typeof Dir !== 'string' || Dir === '') return [];
    const download = { dir: resolve(workingDir, Dir), source: stringIn(Source), version: stringIn(Version) };
    return [[stringIn(Key), download] as const];
  });
  return new Map(entries);
}

function remoteCallOf(call: Declaration, owner: ModuleInstance, names: string[], source: string): RemoteCall {
  const version = attributeOf(call.block, 'version');
  const pin = version ?? attributeOf(call.block, 'source');
  const constraint = version && evaluate(version.expression, owner.scope);
  return {
    file: pin ? fileOf(call, pin) : call.file,
    block: call.written.findLast(({ block }) => pin && block.items.includes(pin))?.block ?? call.block,
    name: names.map((name) => `module.${name}`).join('.'),
    source,
    version: typeof constraint === 'string' ? constraint : undefined,
    isNested: owner.node.remote,
  };
}

const MAX_CALL_DEPTH = 32;
/** A few modules that each call the next twice would make millions. */
const MAX_CALLS = 20_000;

/**
 * Fills in the tree under `root.node`. OpenTofu and Terraform 1.15 allow variables and locals in a `source`, but
 * nothing that depends on a module's contents or instances.
 */
export async function readTree(
  root: ModuleInstance,
  { workingDir, dataDir, folderOf }: { workingDir: string; dataDir: string; folderOf?: FolderChoice },
  reader: ModuleReader,
): Promise<{ unresolvedCalls: UnresolvedCall[]; remoteCalls: RemoteCall[] }> {
  const downloads = readManifest(join(dataDir, 'modules', 'modules.json'), workingDir, reader.sources);
  const unresolved: UnresolvedCall[] = [];
  const remoteCalls: RemoteCall[] = [];
  let calls = 0;

  async function visit(owner: ModuleInstance, above: string[]): Promise<void> {
    const { module, remote, children } = owner.node;
    if (above.length > MAX_CALL_DEPTH) {
      throw new InputError(`The module in ${module.dir} calls itself, or lies more than ${MAX_CALL_DEPTH} calls deep.`);
    }
    for (const [name, call] of module.calls) {
      if (++calls > MAX_CALLS) {
        throw new InputError(`${call.file.path}: this root module leads to more than ${MAX_CALLS} module calls.`);
      }
      const names = [...above, name];
      const written = attributeOf(call.block, 'source');
      const source = written && evaluate(written.expression, owner.scope);
      const [local, download] = [asLocal(source), downloads.get(names.join('.'))];
      const isRemote = !local && (typeof source === 'string' || download !== undefined);
      const named = typeof source === 'string' ? source : (download?.source ?? '');
      const remoteCall = isRemote ? { ...remoteCallOf(call, owner, names, named), download } : undefined;
      const folder = local ? join(module.dir, local) : remoteCall && (folderOf?.(remoteCall) ?? download?.dir);
      const child = folder ? await reader.read(reader.sources.nameOf(folder)) : undefined;
      if (remoteCall) remoteCalls.push({ ...remoteCall, dir: child?.files.length ? child.dir : undefined });
      if (child && child.files.length > 0) {
        const node = { module: child, remote: remote || !local, children: new Map() };
        children.set(name, node);
        await visit(new ModuleInstance(root.root, node, [], { block: call.block, scope: owner.scope }), names);
      } else unresolved.push({ ...call, names, ...(typeof source === 'string' && { source }) });
    }
  }

  await visit(root, []);
  return { unresolvedCalls: unresolved, remoteCalls };
}

/** A node and all beneath it, outermost first. */
export function nodesOf(node: ModuleNode): ModuleNode[] {
  return [node, ...[...node.children.values()].flatMap(nodesOf)];
}
