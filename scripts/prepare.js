// npm runs this in a checkout, before packing, and in the temporary clone of an install from a git URL.
// It prints nothing to stdout, which pre-commit up to 4.6.0 takes for the name of the packed tarball.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// Under `npm install -g <git URL>`, npm up to 11 installs the clone's dependencies with an inner `npm install` that
// inherits `-g` (https://github.com/npm/cli/issues/8440). Both functions below mend what that does instead.

/** The inner install leaves the clone without dependencies. */
function installBuildTools() {
  const flags = ['--global=false', '--location=project', '--prefix=.', '--include=dev', '--dry-run=false'];
  execFileSync(process.execPath, [process.env.npm_execpath, 'ci', '--ignore-scripts', ...flags], {
    stdio: ['ignore', process.stderr, process.stderr],
  });
}

/** It also links the global package to the clone, which npm then unpacks into and deletes. */
function unlinkClone() {
  const { npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', name);
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (!existsSync('node_modules/esbuild')) installBuildTools();
await import('./build.js');
await import('./build-types.js');
// npm sets this variable for the inner install alone, so a link that `npm link` made stays.
if (process.env._PACOTE_NO_PREPARE_) unlinkClone();
