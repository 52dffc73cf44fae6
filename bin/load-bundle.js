// This folder is CommonJS: Node's loader of ES modules alone takes longer to start than a small plan takes to lint.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const DIST = join(__dirname, '..', 'dist');
const BUNDLE = join(DIST, 'main.js');
const CODE_CACHE = join(DIST, 'main.cache');

/** Runs the command line from the bytecode that the build saved. Another version of Node rejects that, and compiles. */
function runBundle() {
  const cachedData = existsSync(CODE_CACHE) ? readFileSync(CODE_CACHE) : undefined;
  const script = new Script(readFileSync(BUNDLE, 'latin1'), { filename: BUNDLE, cachedData });
  script.runInThisContext()(require, BUNDLE, DIST);
  return script;
}

module.exports = { CODE_CACHE, runBundle };
