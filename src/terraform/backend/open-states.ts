import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { refuseCaches } from '../../files/caches.ts';
import { decodeText, isFolder, readText } from '../../files/read.ts';
import type { Store } from '../../files/store.ts';
import { makeFolder } from '../../files/write.ts';
import { blocksOf } from '../../hcl/walk.ts';
import { InputError, messageOf } from '../../util/errors.ts';
import type { Program } from '../process.ts';
import { localStore } from './local-store.ts';
import type { RemoteBackend } from './remote-backend.ts';
import type { LocalPaths } from './settings.ts';

export interface OpenedState {
  workspace: string;
  /** `store.name` is a path or a phrase, for messages. Give the store to `commit`. */
  store: Store;
  text: string;
}

export interface OpenedStates {
  /** The root module, or the folder of a lone file: where `commit` should keep its backups. */
  dir: string;
  /** The default workspace first. Those with no state are left out. */
  states: OpenedState[];
  /** The program that read them. Plain local files need none. */
  program?: Program;
  /** The place of a workspace that has no state. Its text is empty, unless the backend had to be given a state first. */
  begin?: (workspace: string) => Promise<OpenedState>;
}

export const isEncrypted = ({ text }: OpenedState): boolean => /^\s*\{\s*"serial":[^]*"encrypted_data"\s*:/.test(text);

/** Nothing if `path` is not there. What is only out of reach must not pass for absent. */
function ifPresent<Result>(path: string, read: (path: string) => Result): Result | undefined {
  try {
    return read(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}

const fileOf = ({ path, workspaceDir }: LocalPaths, workspace: string): string =>
  workspace === 'default' ? path : join(workspaceDir, workspace, 'terraform.tfstate');

export function beginLocal(dir: string, paths: LocalPaths, workspace: string): Promise<OpenedState> {
  const file = fileOf(paths, workspace);
  refuseCaches([file]);
  makeFolder(dirname(file));
  return Promise.resolve({ workspace, store: localStore(file, dir), text: '' });
}

export function openLocal(dir: string, paths: LocalPaths): OpenedState[] {
  const names = ifPresent(paths.workspaceDir, (it) => readdirSync(it).sort()) ?? [];
  return [...new Set(['default', ...names])]
    .map((name) => [name, fileOf(paths, name)] as const)
    .filter(([, file]) => ifPresent(file, (it) => statSync(it).size > 0))
    .map(([workspace, file]) => ({ workspace, store: localStore(file, dir), text: readText(file) }));
}

async function beginRemote(backend: RemoteBackend, workspace: string): Promise<OpenedState> {
  return { workspace, store: backend.storeOf(workspace), text: decodeText(await backend.begin(workspace)) };
}

export async function openRemote(backend: RemoteBackend, workspaces?: string[]): Promise<OpenedStates> {
  const states: OpenedState[] = [];
  for (const workspace of workspaces ?? (await backend.workspaces())) {
    const store = backend.storeOf(workspace);
    const content = await store.read();
    if (content) states.push({ workspace, store, text: decodeText(content) });
  }
  return { dir: backend.dir, states, program: backend.program, begin: (workspace) => beginRemote(backend, workspace) };
}

async function openModule(dir: string): Promise<OpenedStates> {
  const [{ blocksIn, readModule }, { Sources }, { localPathsOf }] = await Promise.all([
    import('../../hcl/module.ts'),
    import('../../hcl/sources.ts'),
    import('./settings.ts'),
  ]);
  const module = await readModule(dir, new Sources());
  const paths = localPathsOf(module);
  const states = paths && openLocal(dir, paths);
  // Only OpenTofu can write the first state of a module that encrypts it.
  const encrypts = blocksIn(module, 'terraform').some(({ block }) => blocksOf(block, 'encryption').length > 0);
  if (states && !states.some(isEncrypted)) {
    const begin = async (workspace: string): Promise<OpenedState> => {
      if (!encrypts && !process.env.TF_ENCRYPTION) return beginLocal(dir, paths, workspace);
      const { RemoteBackend } = await import('./remote-backend.ts');
      return beginRemote(new RemoteBackend(dir), workspace);
    };
    return { dir, states, begin };
  }
  const { RemoteBackend } = await import('./remote-backend.ts');
  return openRemote(
    new RemoteBackend(dir),
    states?.map(({ workspace }) => workspace),
  );
}

/** Reads a state file, or the state of every workspace of a root module. It changes nothing and takes no lock. */
export async function openStates(path: string): Promise<OpenedStates> {
  if (isFolder(path)) return openModule(path);
  const [dir, folder] = [dirname(path), dirname(resolve(path))];
  const workspace = basename(dirname(folder)) === 'terraform.tfstate.d' ? basename(folder) : 'default';
  return { dir, states: [{ workspace, store: localStore(path, dir), text: readText(path) }] };
}
