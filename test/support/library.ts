import { createRequire } from 'node:module';

/** The built package, as Node itself loads it for a script. */
export const library: typeof import('../../src/index.ts') = createRequire(import.meta.url)('tfpx');
