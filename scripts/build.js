// Bundles the command line into dist/. A command's modules still start only when it runs.
// It prints nothing: `npm pack` reads its stdout.
import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './notices.js';

const { resolve } = createRequire(import.meta.url);
const WASM = ['web-tree-sitter/web-tree-sitter.wasm', '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'];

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

// `npm install -g` from git loses a package's dependencies, so dist/ must hold all that runs. hcl2json gets a bundle of
// its own, because it is rarely loaded and looks for its wasm one folder above its code.
const HCL2JSON = 'dist/hcl2json/lib/index.cjs';
const separateHcl2json = {
  name: 'separate-hcl2json',
  setup(plugin) {
    // The main bundle's `require` is that of bin/load-bundle.js.
    plugin.onResolve({ filter: /^@cdktf\/hcl2json$/ }, () => ({ path: `../${HCL2JSON}`, external: true }));
  },
};

rmSync('dist', { recursive: true, force: true });
const hcl2json = await build({
  entryPoints: [resolve('@cdktf/hcl2json')],
  outfile: HCL2JSON,
  // A fallback for Node before 16, which names no real module.
  external: ['performance'],
  bundle: true,
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'error',
});
copyFileSync(resolve('@cdktf/hcl2json/main.wasm.gz'), 'dist/hcl2json/main.wasm.gz');

const { metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outdir: 'dist',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Its ES module declares a `require` of its own.
  alias: { 'web-tree-sitter': resolve('web-tree-sitter') },
  plugins: [separateHcl2json, lazyHelpLayout],
  // Names are kept, for the stack trace of a bug.
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  // The bundle is one function, which bin/load-bundle.js calls. A script from a code cache cannot use import().
  banner: {
    js: "(function (require, __filename, __dirname) { 'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename).href;",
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
for (const file of WASM) copyFileSync(resolve(file), `dist/${basename(file)}`);

const bundled = [
  ...Object.keys({ ...metafile.inputs, ...hcl2json.metafile.inputs }),
  ...WASM.map((file) => `node_modules/${file}`),
];
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(bundled));

// The sample has a hazard, so the exit code is 1. Without the cache tfpx only starts more slowly.
spawnSync(process.execPath, ['scripts/save-code-cache.js', 'lint-plan', 'samples/plan/plan.json'], { stdio: 'ignore' });
