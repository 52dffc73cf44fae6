// Bundles the command line into dist/, one chunk per command. It prints nothing: `npm pack` reads its stdout.
import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { noticesFor } from './notices.js';

const WASM = ['web-tree-sitter/web-tree-sitter.wasm', '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'];

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // It finds its wasm beside its own files.
  external: ['@cdktf/hcl2json'],
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as nodeRequire } from 'node:module'; const require = nodeRequire(import.meta.url);",
  },
  metafile: true,
  logLevel: 'warning',
});
for (const file of WASM) copyFileSync(createRequire(import.meta.url).resolve(file), `dist/${basename(file)}`);

const bundled = [...Object.keys(metafile.inputs), ...WASM.map((file) => `node_modules/${file}`)];
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(bundled));
