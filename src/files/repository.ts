import { existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { folderHolding } from './find-up.ts';

/**
 * Names files from the root of the git repository that holds `workingFolder`, or from that folder if none does.
 * A file outside it, such as a plan in a temporary folder, is named as if it lay in the working folder.
 */
export function repositoryPaths(workingFolder: string): (file: string) => string {
  const root = folderHolding('.git', workingFolder) ?? workingFolder;
  const known = new Map<string, string>();

  function nameOf(file: string): string {
    const absolute = resolve(workingFolder, file);
    // Code scanning matches a result to the committed file, not to a link to it.
    const path = relative(root, existsSync(absolute) ? realpathSync(absolute) : absolute);
    const isOutside = path.split(sep)[0] === '..' || isAbsolute(path);
    return (isOutside ? join(relative(root, workingFolder), basename(file)) : path).replaceAll(sep, '/') || '.';
  }

  return (file) => {
    const name = known.get(file) ?? nameOf(file);
    known.set(file, name);
    return name;
  };
}
