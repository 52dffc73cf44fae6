import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText, isFolder, readText } from '../../files/read.ts';
import type { Store } from '../../files/store.ts';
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

export function openLocal(dir: string, { path, workspaceDir }: LocalPaths): OpenedState[] {
  const names = ifPresent(workspaceDir, (it) => readdirSync(it).sort()) ?? [];
  const named = names
    .filter((name) => name !== 'default')
    .map((name) => [name, join(workspaceDir, name, 'terraform.tfstate')] as const);
  return [['default', path] as const, ...named]
    .filter(([, file]) => ifPresent(file, (it) => statSync(it).size > 0))
    .map(([workspace, file]) => ({ workspace, store: localStore(file, dir), text: readText(file) }));
}

export async function openRemote(backend: RemoteBackend, workspaces?: string[]): Promise<OpenedStates> {
  const states: OpenedState[] = [];
  for (const workspace of workspaces ?? (await backend.workspaces())) {
    const store = backend.storeOf(workspace);
    const content = await store.read();
    if (content) states.push({ workspace, store, text: decodeText(content) });
  }
  return { dir: backend.dir, states, program: backend.program };
}

async function openModule(dir: string): Promise<OpenedStates> {
  const [{ readModule }, { Sources }, { localPathsOf }] = await Promise.all([
    import('../../hcl/module.ts'),
    import('../../hcl/sources.ts'),
    import('./settings.ts'),
  ]);
  const module = await readModule(dir, new Sources());
  const paths = localPathsOf(module);
  const states = paths && openLocal(dir, paths);
  if (states && !states.some(isEncrypted)) return { dir, states };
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
