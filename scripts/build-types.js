// Writes dist/index.d.ts: the types that src/index.ts exports, in one file that needs no other package.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { generateDtsBundle } from 'dts-bundle-generator';
import ts from 'typescript';

// A project with neither the DOM's types nor Node's has no `AbortSignal`. With either, this merges into theirs.
const PREAMBLE = `/// <reference lib="es2022" />

declare global {
  interface AbortSignal {
    readonly aborted: boolean;
  }
}
`;

/** Declares the entry, and only what its declarations lead to. `npm run typecheck` checks the code, which takes long. */
function writeDeclarations(outDir) {
  const overrides = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true };
  const { options } = ts.getParsedCommandLineOfConfigFile('tsconfig.json', overrides, ts.sys);
  const program = ts.createProgram(['src/index.ts'], { ...options, rootDir: '.', outDir });
  const queue = new Set([join('src', 'index.ts')]);
  for (const file of queue) {
    const { diagnostics } = program.emit(program.getSourceFile(file), (path, text) => {
      ts.sys.writeFile(path, text);
      for (const { fileName } of ts.preProcessFile(text).importedFiles) {
        if (fileName.startsWith('.')) queue.add(join(dirname(file), fileName));
      }
    });
    if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  }
}

const folder = mkdtempSync(join('dist', 'types-'));
try {
  writeDeclarations(folder);
  const output = { noBanner: true, exportReferencedTypes: false };
  const [types] = generateDtsBundle([{ filePath: join(folder, 'src/index.d.ts'), output }], {
    preferredConfigPath: 'tsconfig.json',
  });
  writeFileSync('dist/index.d.ts', `${PREAMBLE}\n${types}`);
} finally {
  rmSync(folder, { recursive: true });
}
