import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { messageOf } from '../util/errors.ts';
import { compareStrings } from '../util/go-string.ts';

export interface Folder {
  /** By way of the links that led to it. */
  path: string;
  isBehindLink: boolean;
  /** All that it holds, sorted. */
  names: string[];
  /** Those that are no folder. */
  files: string[];
}

interface WalkOptions {
  /** Leaves out an entry, without looking at it. */
  skips: (path: string) => boolean;
  /** Leaves out a folder and all below it, for what it holds. */
  drops?: (folder: Folder) => boolean;
  /** Without it, links are only listed. */
  followsLinks?: boolean;
  /** The walk ends at one folder more than this. The nearest come first. */
  maxFolders?: number;
}

export interface Tree {
  /** Sorted by path, with those behind a link last. */
  folders: Folder[];
  links: string[];
  /** Broken links and folders that cannot be listed. Anything may be in them. */
  unreadable: { path: string; reason: string }[];
}

/** Every folder in and below `top`, hidden or behind a link, and each once: by its own name, if it has one there. */
export function walk(top: string, { skips, drops, followsLinks, maxFolders = Infinity }: WalkOptions): Tree {
  const tree: Tree = { folders: [], links: [], unreadable: [] };
  const seen = new Set<string>();

  function attempt<Result>(path: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      const isBroken = (error as NodeJS.ErrnoException).code === 'ENOENT';
      return void tree.unreadable.push({ path, reason: isBroken ? 'it is a broken link' : messageOf(error) });
    }
  }

  /** Returns the folders in it. */
  function visit(path: string, isBehindLink: boolean): string[] {
    const real = followsLinks ? realpathSync.native(path) : path;
    if (seen.has(real) || tree.folders.length > maxFolders) return [];
    seen.add(real);
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => compareStrings(a.name, b.name));
    const folder: Folder = { path, isBehindLink, names: entries.map(({ name }) => name), files: [] };
    if (drops?.(folder)) return [];
    tree.folders.push(folder);
    return entries.flatMap((entry) => {
      const inner = join(path, entry.name);
      if (skips(inner)) return [];
      if (entry.isDirectory()) return inner;
      const leadsOn = entry.isSymbolicLink() && (!followsLinks || attempt(inner, () => statSync(inner).isDirectory()));
      if (leadsOn) tree.links.push(inner);
      else if (leadsOn === false) folder.files.push(entry.name);
      return [];
    });
  }

  function descend(start: string, isBehindLink: boolean): void {
    const queue = [start];
    for (const path of queue)
      for (const inner of attempt(path, () => visit(path, isBehindLink)) ?? []) queue.push(inner);
  }

  descend(top, false);
  if (followsLinks) for (const link of tree.links) descend(link, true);
  const rank = ({ path, isBehindLink }: Folder): string => Number(isBehindLink) + path.replaceAll(sep, '\0');
  tree.folders.sort((a, b) => compareStrings(rank(a), rank(b)));
  return tree;
}
