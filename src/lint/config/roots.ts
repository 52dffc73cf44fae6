import { statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { folderHolding } from '../../files/find-up.ts';
import { isConfigurationFile } from '../../hcl/module.ts';
import { localSourceOf, type ModuleReader } from '../../hcl/module-tree.ts';
import { InputError } from '../../util/errors.ts';

/** Folders are absolute. */
interface Roots {
  /** The modules to load: those that no other module calls. */
  roots: string[];
  /** The folders that the user asked about, and the local modules that they call. */
  wanted: Set<string>;
}

/** From a folder above a module, far enough to reach `envs/prod/main.tf`. */
const CALLER_DEPTH = 3;
const LOCAL_SOURCE = /\bsource\s*=\s*"\.\.?[/\\"]/;
const MODULE_FILE = /\.(tf|tofu|tfvars)(\.json)?$|^\.terraform\.lock\.hcl$/;

/** Hidden folders, such as `.terraform`, are skipped, and so are links to folders, which may loop. */
function foldersWithHcl(top: string, deep: number = Infinity): string[] {
  const files = fastGlob.sync('**/*.{tf,tofu,tf.json,tofu.json}', {
    cwd: top,
    deep,
    ignore: ['**/node_modules', '**/.*/**'],
    followSymbolicLinks: false,
    onlyFiles: false,
    suppressErrors: true,
  });
  return [...new Set(files.sort().map((file) => resolve(top, dirname(file))))];
}

function isInside(folder: string, top: string): boolean {
  const path = relative(top, folder);
  return path.split(sep)[0] !== '..' && !isAbsolute(path);
}

/** The folder and those above it, up to the root of its repository, or else to the working folder. */
function foldersAbove(folder: string): string[] {
  const top = folderHolding('.git', folder) ?? process.cwd();
  const above: string[] = [];
  for (let next = folder; isInside(next, top) && next !== above.at(-1); next = dirname(next)) above.push(next);
  return above;
}

/** As reports and messages name a folder. */
export function fromWorkingFolder(folder: string): string {
  return isInside(folder, process.cwd()) ? relative('.', folder) || '.' : folder;
}

async function calleesOf(folder: string, reader: ModuleReader): Promise<string[]> {
  const { calls } = await reader.read(fromWorkingFolder(folder));
  return [...calls.values()].flatMap((call) => localSourceOf(call) ?? []).map((source) => resolve(folder, source));
}

/** A folder that the user did not ask about is parsed only if it seems to call a local module, and cannot fail the run. */
async function calleesOfBystander(folder: string, reader: ModuleReader): Promise<string[]> {
  try {
    const names = reader.sources.list(folder).filter(isConfigurationFile);
    const hasCall = names.some((name) => LOCAL_SOURCE.test(reader.sources.read(join(folder, name)) ?? ''));
    return hasCall ? await calleesOf(folder, reader) : [];
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/** The module of a file. A tfvars file in a folder of its own, such as `envs/prod.tfvars`, has none. */
function foldersOf(path: string): { start: string; folders: string[] } {
  let isFolder;
  try {
    isFolder = statSync(path).isDirectory();
  } catch {
    throw new InputError(`Cannot read ${path}: there is no such file or folder.`);
  }
  if (isFolder) {
    const folders = foldersWithHcl(path);
    if (folders.length === 0) throw new InputError(`There is no .tf or .tofu file in ${path} or below it.`);
    return { start: resolve(path), folders };
  }
  if (!MODULE_FILE.test(basename(path))) {
    throw new InputError(`${path} is not a .tf, .tofu or .tfvars file. For a plan, use tfpx lint-plan.`);
  }
  return { start: resolve(dirname(path)), folders: [resolve(dirname(path))] };
}

/** Finds the root modules through which to see the modules at `paths`, so that each has its callers' inputs. */
export async function findRoots(paths: readonly string[], reader: ModuleReader): Promise<Roots> {
  const named = paths.map(foldersOf);
  const wanted = new Set(named.flatMap(({ folders }) => folders));
  const callers = new Map<string, string[]>();
  const addCalls = (caller: string, callees: string[]): void => {
    for (const callee of callees)
      callers
        .set(callee, callers.get(callee) ?? [])
        .get(callee)
        ?.push(caller);
  };
  const asked = [...wanted];
  for (const folder of wanted) {
    const callees = await calleesOf(folder, reader);
    addCalls(folder, callees);
    for (const callee of callees) wanted.add(callee);
  }
  const above = new Set(named.flatMap(({ start }) => foldersAbove(start)));
  const bystanders = new Set([...above].flatMap((folder) => foldersWithHcl(folder, CALLER_DEPTH)));
  for (const folder of bystanders) if (!wanted.has(folder)) addCalls(folder, await calleesOfBystander(folder, reader));

  const reached = new Set(asked);
  for (const folder of reached) for (const caller of callers.get(folder) ?? []) reached.add(caller);
  const roots = [...reached].filter((folder) => !callers.has(folder));
  // Modules that call each other have no root. Loading one says so.
  const covered = new Set(roots);
  for (const folder of covered) for (const callee of await calleesOfBystander(folder, reader)) covered.add(callee);
  return { roots: [...roots, ...asked.filter((folder) => !covered.has(folder))], wanted };
}
