import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import glob from 'fast-glob';
import { parse } from 'jsonc-parser';
import { beforeAll, expect, test } from 'vitest';
import { initParser } from '../../../src/hcl/parse.ts';
import { parseRecipe } from '../../../src/migrate/recipe/read.ts';
import { recipeText, shipped } from '../../support/recipes.ts';

beforeAll(initParser);

const fitsSchema = new Ajv().compile(JSON.parse(readFileSync(shipped('recipe.schema.json'), 'utf8')));
const withStep = (step: object) => recipeText([step]);
const onPage = [...readFileSync('docs/recipes.md', 'utf8').matchAll(/^```jsonc\n([^]*?)^```/gm)].map(
  ([, block]) => block,
);

test('the shipped recipes and those of the manual suit the reader and the schema for editors', () => {
  const files = glob.sync(['recipes/*.jsonc', 'samples/recipe/*.jsonc']).map((path) => readFileSync(path, 'utf8'));
  const examples = onPage.map((block) => (block.includes('formatVersion') ? block : recipeText(parse(block))));
  expect([files.length, examples.length > 1]).toEqual([3, true]);
  for (const text of [...files, ...examples]) {
    expect(parseRecipe('r.jsonc', text).resources.size).toBeGreaterThan(0);
    expect(fitsSchema(parse(text)), text).toBe(true);
  }
  expect(onPage).toContain(readFileSync('samples/recipe/recipe.jsonc', 'utf8'));
});

test('an error gives the line and the key', () => {
  const text =
    '// Mine.\n{\n  "formatVersion": 1,\n  "provider": "a/b@1.0.0",\n  "resources": { "b_c": { "steps": [\n    { "rename": "x", "too": "y" }] } }\n}';
  expect(() => parseRecipe('r.jsonc', text)).toThrow('r.jsonc:6:22: Unknown key "too". Did you mean "to"?');
});

test.each([
  ['[]', 'The recipe must be an object'],
  [recipeText([], {}, { formatVersion: 2, later: 1 }), 'reads only "formatVersion": 1'],
  [recipeText([], {}, { formatVersion: undefined }), 'needs "formatVersion": 1'],
  [recipeText([], {}, { provider: undefined }), '1:1: The recipe needs "provider"'],
  [recipeText([], {}, { provider: 'acme/shop' }), 'exact version'],
  [recipeText([], {}, { provider: 'acme/shop@~> 2.0' }), 'exact version'],
  [recipeText([], {}, { from: 'acme/shop@1.0.0' }), 'without a version'],
  [recipeText([], {}, { resources: { 'shop_item.a': {} } }), 'is not a type of resource'],
  [recipeText([], { schemaVersion: '1' }), 'whole number'],
  [recipeText([], { private: true }), '"private" must be'],
  [withStep({ renam: 'a', to: 'b' }), 'Did you mean "rename"?'],
  [withStep({ rename: 'a' }), 'This rename step needs "to"'],
  [withStep({ rename: 'a', to: 'b', drop: 'c' }), 'Make it two steps'],
  [withStep({ rename: 'a[0].b', to: 'c' }), 'without indexes'],
  [withStep({ rename: 'a', to: 'b', keepOld: 'yes' }), 'true or false'],
  [withStep({ retype: 'a', from: 'int', to: 'string' }), '"from" must be "string" or'],
  [withStep({ default: 'a', value: null }), 'must not be null'],
  [withStep({ drop: 'a', in: 'hcl' }), '"in" must be "state"'],
  [withStep({ toBlock: 'a', from: 'list', attributes: ['a b'] }), 'must list the names'],
])('the reader and the schema refuse %s', (text, message) => {
  expect(() => parseRecipe('r.jsonc', text)).toThrow(message);
  expect(fitsSchema(parse(text))).toBe(false);
});

test.each([
  ['', 'not valid JSON'],
  [withStep({ drop: 'a' }).replace('"drop"', '"drop":"b","drop"'), '"drop" is set twice'],
  [recipeText([], { type: 'shop_good' }), 'needs "schemaVersion"'],
  [
    recipeText([], {}, { resources: { a: { type: 'b', schemaVersion: 0 }, b: { type: 'a', schemaVersion: 0 } } }),
    'a second run would move on',
  ],
  [withStep({ rename: 'a', to: 'a.b' }), 'neither may lie inside the other'],
  [withStep({ drop: 'lifecycle' }), "Terraform's and not the provider's"],
  [withStep({ retype: 'a', from: 'bool', to: 'number' }), 'Say how with a "change" step'],
  [withStep({ default: 'a', value: 77 }).replace('77', '12345678901234567891'), 'more digits'],
  [withStep({ change: 'a', to: 'lower(' }), 'must be an HCL expression'],
  [withStep({ change: 'a', to: 'fast' }), 'A string in it needs its own quotes'],
  [withStep({ change: 'a', to: 'self.b' }), '"in": "state"'],
  [withStep({ change: 'a', to: 'lowr(value)' }), 'Did you mean "lower"?'],
  [withStep({ change: 'a', to: 'file(value)' }), 'calls file'],
  [withStep({ change: 'a', to: '[for value in value : 1]' }), 'hides "value"'],
])('the reader refuses %s', (text, message) => {
  expect(() => parseRecipe('r.jsonc', text)).toThrow(message);
});
