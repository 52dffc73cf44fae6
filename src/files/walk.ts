import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../util/errors.ts';

export interface Folder {
  /** By way of the links that led to it. */
  path: string;
  isBehindLink: boolean;
  /** The names of what is no folder, sorted. */
  files: string[];
  isEmpty: boolean;
}

export interface Tree {
  folders: Folder[];
  /** Broken links and folders that cannot be listed. Anything may be in them. */
  unreadable: { path: string; reason: string }[];
}

/** Every folder in and below `top`, hidden or behind a link, and each once: by its own name, if it has one there. */
export function walk(top: string, skips: (path: string) => boolean): Tree {
  const tree: Tree = { folders: [], unreadable: [] };
  const seen = new Set<string>();
  const links: string[] = [];

  function attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      const isBroken = (error as NodeJS.ErrnoException).code === 'ENOENT';
      tree.unreadable.push({ path, reason: isBroken ? 'it is a broken link' : messageOf(error) });
    }
  }

  function visit(path: string, isBehindLink: boolean): void {
    const real = realpathSync.native(path);
    if (seen.has(real)) return;
    seen.add(real);
    const byName = (one: Dirent, other: Dirent): number => (one.name < other.name ? -1 : 1);
    const entries = readdirSync(path, { withFileTypes: true }).sort(byName);
    const files: string[] = [];
    tree.folders.push({ path, isBehindLink, files, isEmpty: entries.length === 0 });
    for (const entry of entries) {
      const inner = join(path, entry.name);
      if (skips(inner)) continue;
      attempt(inner, () => {
        if (entry.isDirectory()) visit(inner, isBehindLink);
        else if (entry.isSymbolicLink() && statSync(inner).isDirectory()) links.push(inner);
        else files.push(entry.name);
      });
    }
  }

  attempt(top, () => visit(top, false));
  for (const link of links) attempt(link, () => visit(link, true));
  return tree;
}
