// What differs between the npm package and the single executable. This is the version for running from source, as
// tests do: in the bundle, the loader supplies both functions (bin/load-bundle.js and scripts/binary-main.cjs).
import { readFileSync } from 'node:fs';

/** A file that ships with tfpx, by its path from the package's root. The executable holds `dist` and `docs`. */
export function readPackageFile(path: string): Buffer {
  return readFileSync(new URL(`../${path}`, import.meta.url));
}

/** Loads a user's own module by its URL. The bundle's own `import()` reaches only what is bundled. */
export function importModule(url: string): Promise<unknown> {
  return import(url);
}
