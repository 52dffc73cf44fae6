import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { upgrade } from '../../src/api/index.ts';
import { scratchFolder } from './folders.ts';

export const shipped = (name: string) => fileURLToPath(new URL(`../../recipes/${name}`, import.meta.url));

export const providerOf = (source: string) => `provider["registry.terraform.io/${source}"]`;

/** One resource of a state. `instance` adds to its one object. */
export function stored(address: string, attributes: object, instance: object = {}, source = 'acme/shop') {
  const [name, type, ...modules] = address.split('.').reverse();
  return {
    module: modules.reverse().join('.') || undefined,
    ...{ mode: 'managed', type, name, provider: providerOf(source) },
    instances: [{ schema_version: 0, attributes, sensitive_attributes: [], ...instance }],
  };
}

export const stateText = (resources: object[], outputs = {}) =>
  JSON.stringify({ version: 4, terraform_version: '1.11.4', serial: 1, lineage: 'test', outputs, resources }, null, 2);

export const requirement = (version = '1.0.0', source = 'acme/shop') => `terraform {
  required_providers {
    ${source.split('/').at(-1)} = { source = "${source}", version = "${version}" }
  }
}
`;

export const mark = (...path: (string | number)[]) =>
  path.map((step) =>
    typeof step === 'string'
      ? { type: 'get_attr', value: step }
      : { type: 'index', value: { value: step, type: 'number' } },
  );

export const recipeText = (steps: object[], type: object = {}, more: object = {}) =>
  JSON.stringify({
    formatVersion: 1,
    provider: 'acme/shop@2.0.0',
    resources: { shop_item: { ...type, steps } },
    ...more,
  });

/** A root module with a recipe, which is outside any version control. */
export function project(files: Record<string, string>) {
  const dir = scratchFolder({ '.git/HEAD': '', 'versions.tf': requirement(), ...files });
  const text = (name = 'main.tf') => readFileSync(join(dir, name), 'utf8');
  const state = (name = 'terraform.tfstate') => JSON.parse(text(name));
  const options = { dirs: [dir], recipe: join(dir, 'recipe.jsonc'), verify: false, write: true };
  const run = (more = {}) => upgrade({ ...options, ...more });
  return {
    ...{ dir, text, state, options, run },
    object: (at = 0) => state().resources[at].instances[0],
    /** Migrates, and checks that a second run changes nothing. */
    async migrate(more = {}) {
      const report = await run(more);
      expect(report).toMatchObject({ blockers: [], status: 'written' });
      expect(await run(more)).toMatchObject({ blockers: [], status: 'unchanged' });
      return report;
    },
    /** Each blocker as `RULE FILE:LINE MESSAGE`. */
    async blockers(more = {}) {
      const { blockers, files } = await run(more);
      expect(files).toEqual([]);
      return blockers.map(
        ({ rule, location, message }) =>
          `${rule} ${location ? `${relative(dir, location.file)}:${location.line}` : '-'} ${message}`,
      );
    },
  };
}

/** A project with one `shop_item.a`. */
export function item(steps: object[], body: string, attributes: object, { rest = '', instance = {}, type = {} } = {}) {
  return project({
    'recipe.jsonc': recipeText(steps, type),
    'main.tf': `resource "shop_item" "a" {\n${body}\n}\n${rest}`,
    'terraform.tfstate': stateText([stored('shop_item.a', attributes, instance)]),
  });
}
