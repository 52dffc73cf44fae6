import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { library, projectWith } from '../support/library.ts';

// Removing or renaming one of these breaks users' scripts.
const TYPES = [
  'AdoptOptions',
  'DiagnoseOptions',
  'Diagnosis',
  'FailLevel',
  'Finding',
  'FixOptions',
  'LintConfigOptions',
  'LintPlanOptions',
  'MigrateConfigOptions',
  'MigrateStateOptions',
  'MigrationReport',
  'OwnRule',
  'PlanReport',
  'PlannedResource',
  'Plugin',
  'PredictedGuest',
  'Report',
  'RestoreOptions',
  'RestoreResult',
  'RuleCase',
  'UpgradeOptions',
  'WrittenResource',
];

beforeAll(() => void execFileSync(process.execPath, ['scripts/build-types.js']));

function compile(settings: object) {
  const dir = projectWith({ 'consumer.mts': readFileSync('test/library/consumer.mts', 'utf8') });
  const strict = { strict: true, exactOptionalPropertyTypes: true, skipDefaultLibCheck: true, target: 'es2022' };
  const { options } = ts.convertCompilerOptionsFromJson({ ...strict, lib: ['es2022'], types: [], ...settings }, dir);
  return ts.createProgram([join(dir, 'consumer.mts')], options);
}

test.each([
  { module: 'nodenext' },
  { module: 'esnext', moduleResolution: 'bundler', lib: ['es2022', 'dom'] },
  { module: 'nodenext', types: ['node'], typeRoots: [resolve('node_modules/@types')] },
])('a strict project compiles under %j', (settings) => {
  const problems = ts.getPreEmitDiagnostics(compile(settings));
  expect(problems.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([]);
});

test('the types import nothing, and declare the values and these types', () => {
  const program = compile({ module: 'nodenext' });
  const file = program.getSourceFile(resolve('dist/index.d.ts'));
  const { importedFiles, typeReferenceDirectives } = ts.preProcessFile(file.text);
  expect([...importedFiles, ...typeReferenceDirectives]).toEqual([]);
  const checker = program.getTypeChecker();
  const names = checker.getExportsOfModule(checker.getSymbolAtLocation(file)).map(({ name }) => name);
  expect(names.sort()).toEqual([...Object.keys(library), ...TYPES].sort());
});
