/* eslint-disable @typescript-eslint/no-require-imports -- Each of the two starts only if it is asked for, and at once. */
// The entry of the one bundle that the command line, the library and the single executable share.

export function runCommandLine(): void {
  require('./cli/main.ts');
}

export function library(): unknown {
  return require('./index.ts');
}
