import { fileURLToPath } from 'node:url';

/** A file that ships with tfpx. This module is one folder below the package's root, as source and in the bundle. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
