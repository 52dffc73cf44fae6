/* eslint-disable @typescript-eslint/no-require-imports -- Evaluation is synchronous, so it cannot await an import. */

/** Each is in the bundle, and starts only when a function first needs it. */
export const libraries = {
  crypto: () => require('node:crypto') as typeof import('node:crypto'),
  glob: () => require('fast-glob') as typeof import('fast-glob'),
  re2: () => require('re2js') as typeof import('re2js'),
  yaml: () => require('yaml') as typeof import('yaml'),
};
