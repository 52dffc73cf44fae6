import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A folder of `src` imports only from those after it. */
const LAYERS = [
  'cli',
  'api',
  'report',
  'migrate',
  'lint',
  'diagnose',
  'rules',
  'providers',
  'pve',
  'pulumi',
  'terraform',
  'hcl',
  'files',
  'util',
];

const importOf = (folders, message) => ({ regex: `^(\\.\\./)+(${folders.join('|')})/`, message });
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

const INDEPENDENT = 'The lab judges the product, so the two share no code.';
const NO_LAB = importOf(['lab'], INDEPENDENT);

const importDirection = [
  forbid('lab/**', importOf(['src', 'dist', 'test'], INDEPENDENT)),
  forbid('src/**', NO_LAB),
  ...LAYERS.slice(1).map((folder, at) =>
    forbid(`src/${folder}/**`, NO_LAB, importOf(LAYERS.slice(0, at + 1), 'Imports point down the layers.')),
  ),
];

const PRINTING = [
  "MemberExpression[object.name='process'][property.name=/^std(out|err)$/]:not(MemberExpression[property.name=/^(isTTY|columns)$/] > *)",
  "VariableDeclarator[init.name='process'] Property[key.name=/^std(out|err)$/]",
  "MemberExpression[object.name='process'][property.name='emitWarning']",
  ':matches(ImportDeclaration, ImportExpression)[source.value=/^((node:)?(console|process|tty)|ora)$/]',
  'CallExpression[callee.name=/^(write|writeFile|appendFile)(Sync)?$/][arguments.0.raw=/^[12]$/]',
].map((selector) => ({ selector, message: 'Print through src/cli/print.ts, which masks secrets.' }));

/** As Telmate, bpg and pulumi-proxmoxve number their releases. An IPv4 address has one number more. */
const RELEASE = String.raw`/(?<![\d.])(0\.\d{2,3}|2\.([7-9]|10)|[3-9]\.\d+)\.\d+(?!\.?\d)|\brc\d/`;
const VERSIONS = [`Literal[value=${RELEASE}]:not(ImportDeclaration > *)`, `TemplateElement[value.raw=${RELEASE}]`].map(
  (selector) => ({
    selector,
    message: "Name the behaviour in its provider's releases.ts, and take the version from there.",
  }),
);

export default defineConfig(
  { ignores: ['dist', 'release', 'test/recordings', 'test/fixtures', 'samples'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: {
      globals: Object.fromEntries(
        ['AbortSignal', 'Buffer', 'console', 'performance', 'process', 'structuredClone', 'URL', 'URLSearchParams'].map(
          (name) => [name, 'readonly'],
        ),
      ),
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
  {
    files: ['src/**'],
    // A fingerprint is a catalogue of the releases that have each attribute, and the other two of those that have a bug.
    ignores: [
      'src/cli/print.ts',
      'src/providers/*/{releases,fingerprint}.ts',
      'src/providers/issues/*',
      'src/diagnose/catalogue/*',
    ],
    rules: { 'no-restricted-syntax': ['error', ...PRINTING, ...VERSIONS] },
  },
  importDirection,
);
