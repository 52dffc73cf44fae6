import { type Dirent, existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { isCache } from '../../files/caches.ts';
import { foldersUpFrom } from '../../files/find-up.ts';
import { JOURNAL_FOLDER } from '../../files/journal.ts';
import { isFolder } from '../../files/read.ts';
import { InputError } from '../../util/errors.ts';

export const SEARCH_DIR = 'TFPX_SEARCH_DIR';

/** A project with more folders is refused. The search around it just ends. */
const MAX_FOLDERS = { project: 50_000, around: 3_000 };
/** From `infra/modules/proxmox/vm`, far enough to reach `infra`. */
const LEVELS_ABOVE = 3;
const SKIPPED = new Set(['.git', '.terraform', JOURNAL_FOLDER]);

/** All paths are real ones. */
export interface SearchArea {
  /** The folder that stands for the project. */
  top: string;
  /** The names in each folder of the project, and in some around it. */
  folders: Map<string, string[]>;
  /** Folders of the project that could not be listed. */
  closed: string[];
}

export const isWithin = (path: string, folder: string): boolean => foldersUpFrom(path).includes(folder);

/** Holds everyone's projects, and so is nobody's. */
const isPublic = (folder: string): boolean =>
  [dirname(folder), dirname(homedir()), realpathSync.native(tmpdir())].includes(folder);

/** The outermost one, since a submodule's callers are in the repository around it. One of dotfiles does not count. */
function repositoryOf(folder: string): string | undefined {
  return foldersUpFrom(folder).findLast((it) => it !== homedir() && !isPublic(it) && existsSync(join(it, '.git')));
}

/** Where other root modules may be, given some folders of the project. */
function boundsOf(places: readonly string[]): { project: string[]; around: string[] } {
  const chosen = process.env[SEARCH_DIR];
  if (chosen && !isFolder(chosen)) throw new InputError(`${SEARCH_DIR} names ${chosen}, which is not a folder.`);
  if (chosen) return { project: [realpathSync.native(chosen)], around: [] };
  const tops = places.map((place) => repositoryOf(place) ?? place);
  const common = foldersUpFrom(tops[0] ?? '').find((above) => tops.every((top) => isWithin(top, above)));
  const joins = common !== undefined && common !== homedir() && !isPublic(common);
  const project = joins ? [common] : [...new Set(tops)];
  const around = project.flatMap((top) => {
    if (joins && repositoryOf(top)) return [];
    return foldersUpFrom(top).filter((it, level) => level <= LEVELS_ABOVE || it === process.cwd());
  });
  return { project, around: around.filter((it) => !isPublic(it)) };
}

/** Lists the folders in which a root module that shares files with `places` may lie, nearest first. */
export function searchArea(places: readonly string[]): SearchArea {
  const { project, around } = boundsOf(places);
  const area: SearchArea = { top: project[0] ?? '', folders: new Map(), closed: [] };
  const linked: string[] = [];

  /** Breadth first. Returns how much of `budget` is left, which is less than 0 if it did not suffice. */
  function walk(start: string, budget: number, closed: string[]): number {
    const queue = [start];
    for (const folder of queue) {
      if (area.folders.has(folder)) continue;
      if (--budget < 0) break;
      let entries: Dirent[];
      try {
        entries = readdirSync(folder, { withFileTypes: true });
      } catch {
        closed.push(folder);
        continue;
      }
      const names = entries.map(({ name }) => name);
      if (isCache(folder, (name) => names.includes(name))) continue;
      area.folders.set(folder, names);
      for (const entry of entries.filter(({ name }) => !SKIPPED.has(name))) {
        if (entry.isDirectory()) queue.push(join(folder, entry.name));
        else if (entry.isSymbolicLink()) linked.push(join(folder, entry.name));
      }
    }
    return budget;
  }

  for (const top of project) {
    if (walk(top, MAX_FOLDERS.project, area.closed) >= 0) continue;
    throw new InputError(
      `${top} has more than ${MAX_FOLDERS.project} folders, too many to search for other root modules. Set ${SEARCH_DIR} to the folder that holds all your Terraform code.`,
    );
  }
  const behindLinks = linked.filter(isFolder).map((link) => realpathSync.native(link));
  [...around, ...behindLinks].reduce((budget, start) => walk(start, budget, []), MAX_FOLDERS.around);
  return area;
}
