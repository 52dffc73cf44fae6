import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { isInside } from '../../files/find-up.ts';
import { isFolder, namesIn } from '../../files/read.ts';
import { isConfigurationFile, isVarFile } from '../../hcl/file-names.ts';
import { LOCK_FILE } from '../../hcl/lock-file.ts';
import { UNIT_FILES } from '../terragrunt/unit-file.ts';
import { type Call, type Calls, callsOf } from './calls.ts';
import type { SearchArea } from './search-area.ts';
import { ANY } from './source-pattern.ts';

/** A `library` is a module or an example that shows no sign of a state. */
export type Kind = 'root' | 'unit' | 'library';

export interface Folder extends Omit<Calls, 'calls'> {
  dir: string;
  names: string[];
  /** `target` is the real folder, where the path is known and leads to one. */
  calls: (Call & { target?: string })[];
}

const LIBRARY_FOLDER = /^_?(modules|examples?)$/;

export const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
const isUnit = ({ names }: Folder): boolean => UNIT_FILES.some((name) => names.includes(name));
export const configurationOf = ({ dir, names }: Folder): string[] =>
  names.filter(isConfigurationFile).map((name) => join(dir, name));

export function hasState(folder: Folder): boolean {
  const { dir, names, hasBackend } = folder;
  const isState = (name: string): boolean => /\.tfstate(\.d)?$/.test(name);
  return hasBackend || isUnit(folder) || names.some(isState) || existsSync(join(dir, '.terraform/terraform.tfstate'));
}

/** Weaker than a state: `validate` leaves the same in a module. */
const wasRun = ({ names }: Folder): boolean =>
  names.some((name) => name === LOCK_FILE || name === '.terraform' || isVarFile(name));

/** The folders with configuration in the area, and whatever they call outside it. */
export async function readFolders(area: SearchArea): Promise<Folder[]> {
  const queue = new Map(area.folders);
  const folders: Folder[] = [];
  for (const [dir, names] of queue) {
    if (!names.some((name) => isConfigurationFile(name) || UNIT_FILES.includes(name))) continue;
    const found = await callsOf(dir, names);
    // Outside the project, a folder that may call anything is someone else's.
    const calls = found.calls
      .filter(({ path }) => path !== ANY || isInside(dir, area.top))
      .map((call) => ({
        ...call,
        target: isFolder(resolve(dir, call.path)) ? real(resolve(dir, call.path)) : undefined,
      }));
    for (const { target } of calls) {
      if (target && !queue.has(target)) queue.set(target, namesIn(target));
    }
    folders.push({ ...found, dir, names, calls });
  }
  // The backend block of a unit's source is there for Terragrunt to fill in.
  const sources = new Set(folders.filter(isUnit).flatMap(({ calls }) => calls.map(({ target }) => target)));
  for (const folder of folders) folder.hasBackend &&= !sources.has(folder.dir);
  // A parent's terragrunt.hcl that units include is not one of them.
  const included = new Set(folders.flatMap(({ includes }) => includes));
  return folders.filter(
    ({ dir, names }) => names.some(isConfigurationFile) || !included.has(join(dir, 'terragrunt.hcl')),
  );
}

/** Nothing for a folder that only serves others: they call it, or it `supplies` their files in some other way. */
export function kindOf(folder: Folder, top: string, uses: { isCalled: boolean; supplies: boolean }): Kind | undefined {
  if (hasState(folder)) return isUnit(folder) ? 'unit' : 'root';
  if (uses.isCalled || (uses.supplies && !wasRun(folder))) return undefined;
  const steps = relative(top, folder.dir).split(sep);
  return steps.some((step) => LIBRARY_FOLDER.test(step)) ? 'library' : 'root';
}
