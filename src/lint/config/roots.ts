import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { folderHolding, foldersUpFrom, isInside } from '../../files/find-up.ts';
import { isFolder } from '../../files/read.ts';
import { walk } from '../../files/walk.ts';
import { isConfigurationFile, isLoadedVarFile, isVarFile } from '../../hcl/file-names.ts';
import { localSourceOf, type ModuleReader } from '../../hcl/module-tree.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import { isUnit, UNIT_FILES, unitFileIn } from '../../terraform/terragrunt/unit-file.ts';
import { InputError } from '../../util/errors.ts';
import { remembered } from '../../util/memo.ts';

/** Folders are absolute. */
interface Roots {
  /** The modules to load: those that no other module calls. */
  roots: string[];
  /** The folders that the user asked about, and the local modules that they call. */
  wanted: Set<string>;
  /** The `terragrunt.hcl` at the paths, by its folder. Both are spelt for messages. */
  unitFiles: Map<string, string>;
  /** What lies at the paths, and will not be checked. */
  gaps: string[];
}

/** From a folder above a module, far enough to reach `envs/prod/main.tf`. */
const CALLER_DEPTH = 3;
const LOCAL_SOURCE = /\bsource\s*=\s*"\.\.?[/\\"]/;

const MODULE_FILE = /\.(tf|tofu|tfvars)(\.json)?$|^\.terraform\.lock\.hcl$/;

/** These hold other people's modules, or copies of the user's. */
const NOT_SOURCE = /^(?:\.(?:git|terraform|terragrunt-(?:cache|stack)|tfpx|external_modules)|node_modules)$/;
const STACK_FILE = 'terragrunt.stack.hcl';

/** Where callers are sought. Hidden folders and links to folders are skipped. */
function foldersWithHcl(top: string): string[] {
  const skips = (path: string): boolean =>
    /^\.|^node_modules$/.test(basename(path)) || relative(top, path).split(sep).length >= CALLER_DEPTH;
  return walk(top, { skips }).folders.flatMap(({ path, names }) => (names.some(isConfigurationFile) ? path : []));
}

/** The folder and those above it, up to the root of its repository, or else to the working folder. */
function foldersAbove(folder: string): string[] {
  const top = folderHolding('.git', folder) ?? process.cwd();
  return foldersUpFrom(folder).filter((above) => isInside(above, top));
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

interface Found {
  start: string;
  folders: string[];
  /** Where a unit may be. */
  visited: string[];
  gaps: string[];
}

function modulesBelow(top: string): Found {
  const { folders, unreadable } = walk(top, { skips: (path) => NOT_SOURCE.test(basename(path)), followsLinks: true });
  const lost = unreadable.find(({ path }) => path === top || isConfigurationFile(basename(path)));
  if (lost) throw new InputError(`Cannot read ${lost.path}: ${lost.reason}.`);
  const gaps = [
    ...unreadable.map(({ path, reason }) => `${path} is not checked: ${reason}.`),
    ...folders
      .flatMap(({ path, files }) => files.filter((name) => name === STACK_FILE).map((name) => join(path, name)))
      .map((path) => `${path} is not checked: tfpx does not generate a stack. Lint its plans.`),
  ];
  const modules = folders.filter(({ files }) => files.some(isConfigurationFile));
  const visited = folders.map(({ path }) => path);
  if (modules.length === 0 && !visited.some(isUnit))
    throw new InputError([`There is no .tf or .tofu file in ${top} or below it.`, ...gaps].join('\n'));
  // Terraform follows `../` in a source from where the folder really is.
  const real = modules.map(({ path, isBehindLink }) => (isBehindLink ? realpathSync(path) : resolve(path)));
  return { start: resolve(top), folders: real, visited, gaps };
}

/** Why naming a file does not get it read. */
function gapAt(path: string, varFiles: readonly string[], reader: ModuleReader): string | undefined {
  const name = basename(path);
  if (!reader.sources.list(dirname(path)).some(isConfigurationFile)) {
    return `${path} is not checked: there is no .tf or .tofu file beside it.${isVarFile(name) ? ' Name its module, and pass it with --var-file.' : ''}`;
  }
  if (isVarFile(name)) {
    const isRead = isLoadedVarFile(name) || varFiles.some((file) => resolve(file) === resolve(path));
    return isRead
      ? undefined
      : `${path} is not checked: Terraform does not load it by itself. Pass it with --var-file.`;
  }
  return name.startsWith('.') && name !== LOCK_FILE
    ? `${path} is not checked: Terraform skips hidden files.`
    : undefined;
}

const isReadUnasked = (name: string): boolean => isLoadedVarFile(name) || name === LOCK_FILE;

/** The modules in and below a folder, or the module of a file. */
function foldersOf(path: string, varFiles: readonly string[], reader: ModuleReader): Found {
  if (!existsSync(path)) throw new InputError(`Cannot read ${path}: there is no such file or folder.`);
  if (isFolder(path)) return modulesBelow(path);
  const visited = [dirname(path)];
  if (UNIT_FILES.includes(basename(path)) || (isUnit(dirname(path)) && isReadUnasked(basename(path)))) {
    const hasHcl = reader.sources.list(dirname(path)).some(isConfigurationFile);
    return { start: resolve(dirname(path)), folders: hasHcl ? [resolve(dirname(path))] : [], visited, gaps: [] };
  }
  if (!MODULE_FILE.test(basename(path))) {
    throw new InputError(`${path} is not a .tf, .tofu or .tfvars file. For a plan, use tfpx lint-plan.`);
  }
  const [folder, gap] = [resolve(dirname(path)), gapAt(path, varFiles, reader)];
  return { start: folder, folders: [folder], visited, gaps: gap ? [gap] : [] };
}

/** Finds the root modules through which to see the modules at `paths`, so that each has its callers' inputs. */
export async function findRoots(
  paths: readonly string[],
  reader: ModuleReader,
  varFiles: readonly string[] = [],
): Promise<Roots> {
  const named = paths.map((path) => foldersOf(path, varFiles, reader));
  const wanted = new Set(named.flatMap(({ folders }) => folders));
  const callers = new Map<string, string[]>();
  const addCalls = (caller: string, callees: string[]): void => {
    for (const callee of callees) remembered(callers, callee, (): string[] => []).push(caller);
  };
  const asked = [...wanted];
  for (const folder of wanted) {
    const callees = await calleesOf(folder, reader);
    addCalls(folder, callees);
    for (const callee of callees) wanted.add(callee);
  }
  const above = new Set(named.flatMap(({ start }) => foldersAbove(start)));
  const bystanders = new Set([...above].flatMap(foldersWithHcl));
  for (const folder of bystanders) if (!wanted.has(folder)) addCalls(folder, await calleesOfBystander(folder, reader));

  const reached = new Set(asked);
  for (const folder of reached) for (const caller of callers.get(folder) ?? []) reached.add(caller);
  const roots = [...reached].filter((folder) => !callers.has(folder));
  // Modules that call each other have no root. Loading one says so.
  const covered = new Set(roots);
  for (const folder of covered) for (const callee of await calleesOfBystander(folder, reader)) covered.add(callee);
  const units = named.flatMap(({ visited }) => visited.filter(isUnit)).map((dir) => fromWorkingFolder(resolve(dir)));
  return {
    roots: [...roots, ...asked.filter((folder) => !covered.has(folder))],
    wanted,
    unitFiles: new Map(units.map((dir) => [dir, unitFileIn(dir) ?? dir])),
    gaps: named.flatMap(({ gaps }) => gaps),
  };
}
