// Bundles the command line and the library into dist/. A command's modules still start only when it runs.
// dist/ holds all that runs, so the package has no dependencies: `npm install -g` from git would lose them.
// It prints nothing: `npm pack` reads its stdout.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { noticesFor } from './notices.js';

const { resolve } = createRequire(import.meta.url);
/** By their names in dist/. */
const COPIED = {
  'web-tree-sitter.wasm': 'web-tree-sitter/web-tree-sitter.wasm',
  'tree-sitter-hcl.wasm': '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm',
  'hcl2json/main.wasm.gz': '@cdktf/hcl2json/main.wasm.gz',
  'hcl2json/wasm_exec.js': '@cdktf/hcl2json/wasm/wasm_exec.js',
};

/** yargs needs these only to lay out help, and loading them takes as long as starting Node. */
const lazyHelpLayout = {
  name: 'lazy-help-layout',
  setup(plugin) {
    plugin.onResolve({ filter: /^(cliui|string-width)$/ }, ({ path, importer, resolveDir }) =>
      importer.includes('platform-shims') ? { path, namespace: 'lazy', pluginData: resolveDir } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: 'lazy' }, ({ path, pluginData }) => ({
      contents: `export default (...values) => require('${path}').default(...values);`,
      resolveDir: pluginData,
    }));
  },
};

/** At each start yargs fails an assertion and catches it, and Node's own take milliseconds to load and to word. */
const plainAssert = {
  name: 'plain-assert',
  setup(plugin) {
    plugin.onResolve({ filter: /^assert$/ }, ({ importer }) =>
      importer.includes('platform-shims') ? { path: resolve('./plain-assert.js') } : undefined,
    );
  },
};

/** V8 builds a large object faster from JSON than from code. */
const schemasAsJson = {
  name: 'schemas-as-json',
  setup(plugin) {
    plugin.onLoad({ filter: /[\\/]schemas[\\/][^\\/]+\.json$/ }, ({ path }) => ({
      contents: `module.exports = JSON.parse(${JSON.stringify(JSON.stringify(JSON.parse(readFileSync(path, 'utf8'))))});`,
    }));
  },
};

/** The loader passes in what src/host.ts stands for. */
const hostOfLoader = {
  name: 'host-of-loader',
  setup(plugin) {
    plugin.onLoad({ filter: /[\\/]src[\\/]host\.ts$/ }, () => ({
      contents: 'export const { readPackageFile, importModule } = bundleHost;',
    }));
  },
};

/** The names that src/index.ts exports, as an ES module that takes them from the bundle. */
async function libraryEntry() {
  const { metafile } = await build({ entryPoints: ['src/index.ts'], format: 'esm', write: false, metafile: true });
  const [{ exports }] = Object.values(metafile.outputs);
  return `import { loadBundle } from '../bin/load-bundle.js';\n\nexport const { ${exports.join(', ')} } = loadBundle().library();\n`;
}

// The types take several times as long as the rest, so build-types.js makes them, and they stay.
mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name !== 'index.d.ts') rmSync(`dist/${name}`, { recursive: true });

const { metafile } = await build({
  entryPoints: ['src/bundle.ts'],
  outfile: 'dist/main.js',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Its ES module declares a `require` of its own.
  alias: { 'web-tree-sitter': resolve('web-tree-sitter') },
  plugins: [hostOfLoader, lazyHelpLayout, plainAssert, schemasAsJson],
  // Names are kept, for the stack trace of a bug.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  // The bundle is one function, which bin/load-bundle.js calls. A script from a code cache cannot use import().
  banner: {
    js: "(function (module, require, __filename, __dirname, bundleHost) { 'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;",
  },
  footer: { js: '})' },
  define: { 'import.meta.url': 'bundleUrl' },
  supported: { 'dynamic-import': false },
  metafile: true,
  logLevel: 'warning',
});
// esbuild escapes all but regular expressions. One wide character would double the size of the whole source in memory.
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync('dist/main.js', readFileSync('dist/main.js', 'utf8').replace(/[\u0080-\uffff]/g, escape));
for (const [name, file] of Object.entries(COPIED)) cpSync(resolve(file), `dist/${name}`);
writeFileSync('dist/index.js', await libraryEntry());

const bundled = [...Object.keys(metafile.inputs), ...Object.values(COPIED).map((file) => `node_modules/${file}`)];
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(bundled));

// The samples have hazards, so the exit code is 1. Without a cache tfpx only starts more slowly.
for (const command of [
  ['lint-plan', 'samples/plan/plan.json'],
  ['lint-config', 'samples', 'test/recordings/resources'],
])
  spawnSync(process.execPath, ['scripts/save-code-cache.js', ...command], { stdio: 'ignore' });
