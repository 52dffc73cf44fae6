import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';

/** The absolute path `folder`, then each folder above it. */
export function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

/** The nearest folder that holds `name`, from the absolute path `folder` upward. */
export function folderHolding(name: string, folder: string): string | undefined {
  return foldersUpFrom(folder).find((above) => existsSync(join(above, name)));
}

/** Whether the absolute `path` is `folder` or lies below it. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
