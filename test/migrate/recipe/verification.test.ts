import { beforeAll, expect, test } from 'vitest';
import { initParser } from '../../../src/hcl/parse.ts';
import { parseRecipe } from '../../../src/migrate/recipe/read.ts';
import { SchemaCheck } from '../../../src/migrate/recipe/verification.ts';
import { parseState } from '../../../src/terraform/state/parse.ts';
import { SecretSet } from '../../../src/util/secrets.ts';
import { recipeText, stateText, stored } from '../../support/recipes.ts';

beforeAll(initParser);

const BLOCK = {
  attributes: {
    port: { type: 'number' },
    result: { type: 'string', sensitive: true },
    any: { type: 'dynamic' },
    limits: { nested_type: { nesting_mode: 'single', attributes: { cpu: { type: 'number' } } } },
  },
  block_types: { nic: { nesting_mode: 'set', block: { attributes: { kind: { type: 'string' } } } } },
};
const SCHEMAS = JSON.stringify({
  provider_schemas: {
    'registry.terraform.io/acme/shop': { resource_schemas: { shop_item: { version: 1, block: BLOCK } } },
  },
});

const checkOf = (attributes: object, recipe = recipeText([]), version = 1) =>
  new SchemaCheck(
    parseRecipe('r', recipe),
    SCHEMAS,
    parseState(stateText([stored('shop_item.a', attributes, { schema_version: version })]), 's'),
    [],
  );

test.each([
  [
    { port: '80', any: { value: 1, type: 'number' }, limits: { cpu: 1 }, nic: [{ kind: 'a', old: null }], gone: [] },
    [],
  ],
  [
    { gone: false, nic: [{ model: 'a' }], limits: { ram: 0 } },
    ['lost-value gone', 'lost-value nic.model', 'lost-value limits.ram'],
  ],
  [
    { port: 'auto', any: 1, limits: [{ cpu: 1 }], nic: { kind: 'a' } },
    ['schema port', 'schema any', 'schema limits', 'schema nic'],
  ],
])('%j has these faults: %j', (attributes, faults) => {
  expect(
    checkOf(attributes)
      .ofState()
      .map(({ rule, path }) => `${rule.replace('recipe/', '')} ${path}`),
  ).toEqual(faults);
});

test("a value that the provider's own upgrade moves is not lost", () => {
  const check = checkOf({ old_port: 80, note: 'kept' }, undefined, 0);
  const plan = { resource_changes: [{ address: 'shop_item.a', change: { before: { port: 80 } } }] };
  expect([check.ofState(), check.ofPlan(plan).map(({ path }) => path)]).toEqual([[], ['note']]);
});

test.each([
  [
    recipeText([], { type: 'shop_itme', schemaVersion: 0 }),
    'acme/shop has no resource type shop_itme. Did you mean "shop_item"?',
  ],
  [recipeText([], { schemaVersion: 2 }), 'The schema of shop_item has version 1, and the recipe says 2.'],
  [
    recipeText([
      { rename: 'net.a', to: 'net.kinds' },
      { rename: 'net', to: 'nic' },
    ]),
    'shop_item has no nic.kinds. Did you mean "kind"?',
  ],
])('%s is refused', (recipe, message) => {
  expect(checkOf({}, recipe).ofRecipe()).toMatchObject([{ message, location: { file: 'r' } }]);
});

test('what the schema calls sensitive is a secret, though the state does not mark it', () => {
  const secrets = new SecretSet();
  checkOf({ result: 'k7Qx91mPz', nic: [{ kind: 'virtio' }] }).sortSecrets(secrets);
  expect([secrets.isIn('it is k7Qx91mPz'), secrets.isIn('virtio')]).toEqual([true, false]);
});
