// This folder is CommonJS: Node's loader of ES modules alone takes longer to start than a small plan takes to lint.
const { readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const BUNDLE = 'dist/main.js';
// `lint-config` runs much code that `lint-plan` would be slower for loading.
const CODE_CACHE = process.argv[2] === 'lint-config' ? 'dist/lint-config.cache' : 'dist/main.cache';

/**
 * Starts the bundle from the bytecode that the build saved. Another version of Node rejects that, and compiles.
 * Returns the script, and the exports of src/bundle.ts.
 */
function loadBundle(root = join(__dirname, '..'), readPackageFile = (path) => readFileSync(join(root, path))) {
  let cachedData;
  try {
    cachedData = readPackageFile(CODE_CACHE);
  } catch {
    // Without it, tfpx only starts more slowly.
  }
  const filename = join(root, BUNDLE);
  const script = new Script(readPackageFile(BUNDLE).toString('latin1'), { filename, cachedData });
  const bundle = {};
  const host = { readPackageFile, importModule: (url) => import(url) };
  script.runInThisContext()(bundle, require, filename, dirname(filename), host);
  return { script, ...bundle.exports };
}

module.exports = { CODE_CACHE, loadBundle };
