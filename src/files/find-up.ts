import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The nearest folder that holds `name`, from the absolute path `folder` upward. */
export function folderHolding(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return folder;
  return dirname(folder) === folder ? undefined : folderHolding(name, dirname(folder));
}
