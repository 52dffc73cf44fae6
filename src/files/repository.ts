import { existsSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { oncePerValue } from '../util/memo.ts';
import { folderHolding, isInside } from './find-up.ts';

/**
 * Names files from the root of the git repository that holds `workingFolder`, or from that folder if none does.
 * A file outside it, such as a plan in a temporary folder, is named as if it lay in the working folder.
 */
export function repositoryPaths(workingFolder: string): (file: string) => string {
  const root = folderHolding('.git', workingFolder) ?? workingFolder;

  return oncePerValue((file: string) => {
    const absolute = resolve(workingFolder, file);
    // Code scanning matches a result to the committed file, not to a link to it.
    const real = existsSync(absolute) ? realpathSync(absolute) : absolute;
    return (
      relative(root, isInside(real, root) ? real : join(workingFolder, basename(file))).replaceAll(sep, '/') || '.'
    );
  });
}
