import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A folder of `src` imports only from the rows below its own, or from its own row. */
const LAYERS = [
  ['cli'],
  ['report'],
  ['migrate'],
  ['lint'],
  ['rules'],
  ['providers'],
  ['pve'],
  ['hcl', 'terraform', 'pulumi', 'files'],
  ['util'],
];

const importDirection = LAYERS.slice(1).flatMap((folders, row) => {
  const above = LAYERS.slice(0, row + 1).flat();
  const pattern = { regex: `^(\\.\\./)+(${above.join('|')})/`, message: 'Imports point down the layers.' };
  return folders.map((folder) => ({
    files: [`src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] },
  }));
});

const PRINTING = [
  "MemberExpression[object.name='process'][property.name=/^std(out|err)$/]:not(MemberExpression[property.name=/^(isTTY|columns)$/] > *)",
  "VariableDeclarator[init.name='process'] Property[key.name=/^std(out|err)$/]",
  "MemberExpression[object.name='process'][property.name='emitWarning']",
  ':matches(ImportDeclaration, ImportExpression)[source.value=/^((node:)?(console|process|tty)|ora)$/]',
  'CallExpression[callee.name=/^(write|writeFile|appendFile)(Sync)?$/][arguments.0.raw=/^[12]$/]',
].map((selector) => ({ selector, message: 'Print through src/cli/print.ts, which masks secrets.' }));

export default defineConfig(
  { ignores: ['dist', 'test/recordings', 'test/fixtures', 'samples'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: {
      globals: { console: 'readonly', performance: 'readonly', process: 'readonly', URL: 'readonly' },
    },
  },
  {
    files: ['src/**'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      eqeqeq: 'error',
    },
  },
  {
    files: ['bin/**', '**/*.cjs'],
    languageOptions: { sourceType: 'commonjs', globals: { __dirname: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['src/**'],
    ignores: ['src/cli/print.ts'],
    rules: { 'no-restricted-globals': ['error', 'console'], 'no-restricted-syntax': ['error', ...PRINTING] },
  },
  importDirection,
);
