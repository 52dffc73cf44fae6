import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { expect, test } from 'vitest';
import { tfpx } from '../support/cli.ts';
import { library } from '../support/library.ts';

// Removing or renaming one of these breaks users' scripts.
const VALUES = [
  'InputError',
  'adopt',
  'diagnose',
  'explain',
  'fails',
  'fix',
  'lintConfig',
  'lintPlan',
  'migrateConfig',
  'migrateState',
  'restore',
  'rules',
  'testRule',
  'upgrade',
];

test('the package exports these values, and no others', () => {
  expect(Object.keys(library).sort()).toEqual(VALUES);
  for (const name of VALUES) expect(library[name], name).toBeTypeOf('function');
});

test('every command has a function', () => {
  const commands = tfpx(['--help']).stdout.match(/(?<=^ {2}tfpx )[\w-]+/gm);
  const names = commands.map((command) => command.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()));
  expect(names.filter((name) => !VALUES.includes(name))).toEqual(['completion']);
});

test('the dependencies are the packages that the built code loads', () => {
  const code = ['bin/tfpx.js', 'bin/load-bundle.js', 'dist/index.js', 'dist/main.js', 'dist/hcl2json/wasm_exec.js']
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
  const loaded = [...code.matchAll(/(?:(?<![\w$.])(?:require|import)\(\s*|^import .* from )["']([^"']+)["']/gm)].map(
    ([, name]) => name,
  );
  expect(loaded).toContain('node:child_process');
  const packages = new Set(loaded.filter((name) => !isBuiltin(name) && !name.startsWith('.')));
  const { dependencies = {} } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect([...packages].sort()).toEqual(Object.keys(dependencies));
});
