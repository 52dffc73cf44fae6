import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isCache } from '../../files/caches.ts';
import { foldersUpFrom, isInside } from '../../files/find-up.ts';
import { JOURNAL_FOLDER } from '../../files/journal.ts';
import { isFolder } from '../../files/read.ts';
import { type Tree, walk } from '../../files/walk.ts';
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
  const common = foldersUpFrom(tops[0] ?? '').find((above) => tops.every((top) => isInside(top, above)));
  const joins = common !== undefined && common !== homedir() && !isPublic(common);
  const project = joins ? [common] : [...new Set(tops)];
  const around = project.flatMap((top) => {
    if (joins && repositoryOf(top)) return [];
    return foldersUpFrom(top).filter((it, level) => level <= LEVELS_ABOVE || it === process.cwd());
  });
  return { project, around: around.filter((it) => !isPublic(it)) };
}

function add(area: SearchArea, start: string, maxFolders: number): Tree {
  const tree = walk(start, {
    skips: (path) => SKIPPED.has(basename(path)),
    drops: ({ path, names }) => area.folders.has(path) || isCache(path, (name) => names.includes(name)),
    maxFolders,
  });
  for (const { path, names } of tree.folders) area.folders.set(path, names);
  return tree;
}

/** Returns the links in it. */
function addWhole(area: SearchArea, top: string, wayOut: string): string[] {
  const { folders, links, unreadable } = add(area, top, MAX_FOLDERS.project);
  if (folders.length > MAX_FOLDERS.project) {
    throw new InputError(
      `${top} has more than ${MAX_FOLDERS.project} folders, too many to search for other root modules. ${wayOut}`,
    );
  }
  area.closed.push(...unreadable.map(({ path }) => path));
  return links;
}

/** Lists the real folder `top` and those beneath it, but for caches and links. */
export function areaBeneath(top: string): SearchArea {
  const area: SearchArea = { top, folders: new Map(), closed: [] };
  addWhole(area, top, 'Name a folder further down.');
  return area;
}

/** Lists the folders in which a root module that shares files with `places` may lie. */
export function searchArea(places: readonly string[]): SearchArea {
  const { project, around } = boundsOf(places);
  const area: SearchArea = { top: project[0] ?? '', folders: new Map(), closed: [] };
  const behindLinks = project
    .flatMap((top) => addWhole(area, top, `Set ${SEARCH_DIR} to the folder that holds all your Terraform code.`))
    .filter(isFolder)
    .map((link) => realpathSync.native(link));
  [...around, ...behindLinks].reduce(
    (budget, start) => budget - add(area, start, budget).folders.length,
    MAX_FOLDERS.around,
  );
  return area;
}
