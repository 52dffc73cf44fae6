import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../util/errors.ts';
import { foldersUpFrom } from './find-up.ts';

const CACHE_NAMES = new Set([
  '.terragrunt-cache',
  '.terragrunt-stack',
  '.terraspace-cache',
  '.external_modules',
  'node_modules',
]);

/** Whether a program fills this folder with copies. `TF_DATA_DIR` and `download_dir` move one, so its marker counts too. */
export function isCache(folder: string, holds: (name: string) => boolean): boolean {
  const name = basename(folder);
  if (name === 'modules' && (basename(dirname(folder)) === '.terraform' || holds('modules.json'))) return true;
  return CACHE_NAMES.has(name) || holds('.terragrunt-source-version');
}

/** The cache that `path` lies in, as it is spelt or behind its links. It need not exist yet. */
export function cacheHolding(path: string): string | undefined {
  const spelt = foldersUpFrom(resolve(path));
  const real = foldersUpFrom(realpathSync.native(spelt.find((it) => existsSync(it)) ?? '.'));
  return [...real, ...spelt].findLast((folder) => isCache(folder, (name) => existsSync(join(folder, name))));
}

export function refuseCaches(paths: readonly string[]): void {
  for (const path of paths) {
    const cache = cacheHolding(path);
    if (cache)
      throw new InputError(`${path} lies in the cache ${cache}, where a write would not last. Work outside it.`);
  }
}
