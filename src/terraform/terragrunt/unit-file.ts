import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheHolding } from '../../files/caches.ts';

export const UNIT_FILES = ['terragrunt.hcl', 'terragrunt.hcl.json'];

export function unitFileIn(dir: string): string | undefined {
  return UNIT_FILES.map((name) => join(dir, name)).find((path) => existsSync(path));
}

/** Terragrunt copies `terragrunt.hcl` into its cache, where it makes no unit. */
export const isUnit = (dir: string): boolean => unitFileIn(dir) !== undefined && !cacheHolding(dir);
