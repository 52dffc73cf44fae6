import { join, resolve } from 'node:path';
import { currentMasker } from '../util/masker.ts';
import { stopIfInterrupted } from '../util/interruption.ts';
import type { InstanceKey, ResourceAddress } from './address.ts';
import { readInputs, type InputOptions } from './inputs.ts';
import type { BlockLookup } from './json/language.ts';
import { LOCK_FILE, lockedProviders, type ProviderVersion } from './lock-file.ts';
import { ModuleInstance, stepOf, type RootContext } from './module-instance.ts';
import {
  nodesOf,
  type FolderChoice,
  ModuleReader,
  readTree,
  type ModuleNode,
  type RemoteCall,
  type UnresolvedCall,
} from './module-tree.ts';
import { resourceKey, type Module, type Resource } from './module.ts';
import type { Repetition } from './repetition.ts';
import type { Scope } from './scope.ts';
import { addConfigurationSecrets } from './secrets.ts';
import { Sources } from './sources.ts';
import { Work } from './work.ts';

export interface LoadOptions extends InputOptions {
  /** By default, the one that Terraform would select. */
  workspace?: string;
  /** Texts that win over the disk, by path as `SourceFile.path` spells it. They may add files. */
  overlay?: ReadonlyMap<string, string>;
  /** Reads the overlay alone, as for the files of a binary plan. */
  overlayOnly?: boolean;
  /** The attributes of a resource instance, for references to it. */
  resourceValues?: RootContext['resourceValues'];
  /** Gives a folder or file the same path in every configuration that reaches it. */
  nameOf?: (path: string) => string;
  /** Tells a provider's blocks from its arguments in JSON syntax. */
  blocks?: BlockLookup;
  /** Takes the place of `overlay` and `nameOf`. */
  sources?: Sources;
  /** Where `init` ran, if that is not the root module's folder. */
  workingDir?: string;
  names?: RootContext['names'];
  /** Set if the root module is itself downloaded, as a Terragrunt unit's may be. */
  rootCall?: RemoteCall;
  folderOf?: FolderChoice;
  /** Shares parsed folders between configurations. It takes the place of `overlay`. */
  reader?: ModuleReader;
}

/** Whether the configuration asks for an instance. `unknown`: a `count` or `for_each` on the way to it is. */
export type Presence = 'present' | 'absent' | 'unknown';

export interface ResourceInstance extends Resource {
  address: ResourceAddress;
  module: Module;
  remote: boolean;
  scope: Scope;
  presence: Presence;
}

export interface Configuration {
  root: Module;
  /** Each folder once, the root first. */
  modules: (Module & Omit<ModuleNode, 'module'>)[];
  unresolvedCalls: UnresolvedCall[];
  remoteCalls: RemoteCall[];
  encryptedVarFiles: string[];
  /** Those that `TF_CLI_ARGS` names. */
  missingVarFiles: string[];
  workspace: string;
  /** What `.terraform.lock.hcl` pins. */
  lockedProviders: ProviderVersion[];
  /** The root module's, for `evaluate`. `scope.module.child()` leads to the others. */
  scope: Scope & { module: ModuleInstance };
  /** Resources and data sources. Where a `count` or `for_each` is unknown, one instance without a key stands for all. */
  instances(): ResourceInstance[];
  /** Each block of each module call once, without keys, whether it has instances or not. */
  blocks(): ResourceInstance[];
  /** Nothing if there is no such block. */
  find(address: ResourceAddress): ResourceInstance | undefined;
}

function presenceOf({ instances }: Repetition, key: InstanceKey | undefined, outer: Presence): Presence {
  if (outer === 'absent' || instances?.has(key) === false) return 'absent';
  return instances ? outer : 'unknown';
}

function keysOf({ instances }: Repetition): (InstanceKey | undefined)[] {
  return instances ? [...instances.keys()] : [undefined];
}

function instanceOf(
  owner: ModuleInstance,
  resource: Resource,
  key: InstanceKey | undefined,
  outer: Presence,
): ResourceInstance {
  const repetition = owner.repetitionOf(resource);
  return {
    ...resource,
    address: owner.addressOf(resource, key),
    module: owner.module,
    remote: owner.node.remote,
    scope: repetition.scopeOf(key),
    presence: presenceOf(repetition, key, outer),
  };
}

function* instancesIn(owner: ModuleInstance, presence: Presence, keys = keysOf): Generator<ResourceInstance> {
  for (const resource of owner.module.resources.values()) {
    for (const key of keys(owner.repetitionOf(resource))) yield instanceOf(owner, resource, key, presence);
  }
  for (const [name, call] of owner.module.calls) {
    const repetition = owner.repetitionOf(call);
    for (const key of keys(repetition)) {
      const child = owner.child(stepOf(name, key));
      if (child) yield* instancesIn(child, presenceOf(repetition, key, presence), keys);
    }
  }
}

function findIn(root: ModuleInstance, address: ResourceAddress): ResourceInstance | undefined {
  let owner = root;
  let presence: Presence = 'present';
  for (const step of address.modules) {
    const [call, child] = [owner.module.calls.get(step.name), owner.child(step)];
    if (!call || !child) return undefined;
    presence = presenceOf(owner.repetitionOf(call), step.key, presence);
    owner = child;
  }
  const resource = owner.module.resources.get(resourceKey(address));
  return resource && instanceOf(owner, resource, address.key, presence);
}

/** The workspace that Terraform would use in a folder. */
export function selectedWorkspace(dir: string, env = process.env, sources = new Sources()): string {
  const file = resolve(dir, env.TF_DATA_DIR || '.terraform', 'environment');
  return env.TF_WORKSPACE || sources.read(file)?.trim() || 'default';
}

/** Reads a root module and all that it calls. A folder with no HCL gives a configuration with no files. */
export async function loadConfiguration(dir: string, options: LoadOptions = {}): Promise<Configuration> {
  await stopIfInterrupted();
  const { env = process.env, resourceValues, names, folderOf, workingDir = dir } = options;
  const reader =
    options.reader ??
    new ModuleReader(
      options.sources ?? new Sources(options.overlay, !options.overlayOnly, options.nameOf),
      options.blocks,
    );
  const { sources } = reader;
  const dataDir = resolve(workingDir, env.TF_DATA_DIR || '.terraform');
  const tree: ModuleNode = {
    module: await reader.read(dir),
    remote: options.rootCall !== undefined,
    children: new Map(),
  };
  const shared = { files: { dir, sources }, work: new Work() };
  const inputs = await readInputs(tree.module, shared, options);
  const workspace = options.workspace ?? selectedWorkspace(workingDir, env, sources);
  const context = { ...shared, workspace, inputs: inputs.values, inputSources: inputs.sources, names, resourceValues };
  // An instance remembers its values, so the one that saw only part of the tree is not used again.
  const calls = await readTree(new ModuleInstance(context, tree), { workingDir, dataDir, folderOf }, reader);
  const root = new ModuleInstance(context, tree);
  currentMasker().learn((masker) => addConfigurationSecrets(masker, root));
  const modules = new Map(nodesOf(tree).map((node) => [node.module, node]));
  return {
    root: tree.module,
    modules: [...modules.values()].map(({ module, remote, children }) => ({ ...module, remote, children })),
    ...calls,
    remoteCalls: [...(options.rootCall ? [options.rootCall] : []), ...calls.remoteCalls],
    encryptedVarFiles: inputs.encryptedFiles,
    missingVarFiles: inputs.missingFiles,
    workspace,
    lockedProviders: lockedProviders(sources.read(join(dir, LOCK_FILE)) ?? ''),
    scope: root.scope,
    instances: () => [...instancesIn(root, 'present')],
    blocks: () => [...instancesIn(root, 'present', () => [undefined])],
    find: (address) => findIn(root, address),
  };
}
