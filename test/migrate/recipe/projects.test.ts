import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { migrateConfig, migrateState, restore, upgrade } from '../../../src/api/index.ts';
import { setEnv } from '../../support/programs.ts';
import {
  item,
  project,
  providerOf,
  recipeText,
  requirement,
  shipped,
  stateText,
  stored,
} from '../../support/recipes.ts';
import { LOCAL_STATE, unitTest } from '../../support/units.ts';

const RENAME = [{ rename: 'old', to: 'new' }];
const BLOCK = 'resource "shop_item" "a" {\n  old = 1\n}\n';
const STATE = stateText([stored('shop_item.a', { old: 1 })]);
const FILES = { 'recipe.jsonc': recipeText(RENAME), 'main.tf': BLOCK, 'terraform.tfstate': STATE };
const NEW_TYPE = { type: 'shop_good', schemaVersion: 2 };

describe('a new type', () => {
  test('reaches every address, in HCL and in state', async () => {
    const extras = { private: 'e30=', identity: { id: 'x' }, identity_schema_version: 1 };
    const first = stored('shop_item.a', { old: 1 }, extras);
    first.instances.push({ ...first.instances[0], deposed: '00ab12cd' } as never);
    const { migrate, text, state } = project({
      'recipe.jsonc': recipeText(RENAME, NEW_TYPE),
      'main.tf': `${BLOCK}
data "shop_item" "a" {
  old = 2
}
resource "other_thing" "b" {
  value      = data.shop_item.a.old
  depends_on = [shop_item.a]
  lifecycle {
    replace_triggered_by = [shop_item.a.old]
  }
}
moved {
  from = module.shop_item.shop_item.x
  to   = shop_item.a
}
import {
  to = other_thing.b
  id = shop_item.a.old
}
removed {
  from = shop_item.gone
  provisioner "local-exec" {
    when    = destroy
    command = self.old
  }
}
`,
      'terraform.tfstate': stateText([
        first,
        { ...stored('shop_item.a', { old: 2 }), mode: 'data' },
        stored('other_thing.b', {}, { dependencies: ['data.shop_item.a', 'shop_item.a'] }, 'hashicorp/other'),
        stored('shop_item.gone', { old: 3 }),
      ]),
    });
    const { resources } = await migrate();
    expect(resources.map(({ address }) => address)).toEqual([
      'shop_item.a',
      'shop_item.a (deposed object 00ab12cd)',
      'shop_item.gone',
    ]);
    expect(resources[0].steps).toEqual(['recipe/rename', 'recipe/type']);
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_good" "a" {
        new = 1
      }

      data "shop_item" "a" {
        old = 2
      }
      resource "other_thing" "b" {
        value      = data.shop_item.a.old
        depends_on = [shop_good.a]
        lifecycle {
          replace_triggered_by = [shop_good.a.new]
        }
      }
      moved {
        from = module.shop_item.shop_good.x
        to   = shop_good.a
      }
      import {
        to = other_thing.b
        id = shop_good.a.new
      }
      removed {
        from = shop_good.gone
        provisioner "local-exec" {
          when    = destroy
          command = self.new
        }
      }
      "
    `);
    const [moved, data, other, gone] = state().resources;
    const object = { schema_version: 2, attributes: { new: 1 }, sensitive_attributes: [] };
    expect(moved).toMatchObject({ type: 'shop_good' });
    expect(moved.instances).toEqual([object, { ...object, deposed: '00ab12cd' }]);
    expect(data).toMatchObject({ type: 'shop_item', instances: [{ attributes: { old: 2 } }] });
    expect(other.instances[0].dependencies).toEqual(['data.shop_item.a', 'shop_good.a']);
    expect(gone).toMatchObject({ type: 'shop_good', instances: [{ attributes: { new: 3 } }] });
  });

  test('is refused where its address is taken', async () => {
    const { blockers } = project({
      'recipe.jsonc': recipeText([], NEW_TYPE),
      'main.tf': `${BLOCK}resource "shop_good" "a" {}\n`,
      'terraform.tfstate': stateText([stored('shop_item.a', {}), stored('shop_good.a', {})]),
    });
    expect(await blockers()).toEqual([
      'recipe/type main.tf:1 The state would hold shop_good.a twice.',
      'recipe/type main.tf:1 It would become shop_good.a, and the module has one of that name.',
    ]);
  });

  test('is not written into only one of state and HCL', async () => {
    const { options, dir } = item(RENAME, '', {}, { type: NEW_TYPE });
    for (const report of [await migrateConfig(options), await migrateState({ ...options, state: dir })])
      expect(report.blockers).toMatchObject([{ rule: 'core/halves-apart' }]);
  });
});

describe('the provider', () => {
  test('of another source keeps its type of the same name', async () => {
    const module = `${requirement('1.0.0', 'rival/shop')}${BLOCK}output "x" {\n  value = shop_item.a.old\n}\n`;
    const { migrate, text, state } = project({
      'recipe.jsonc': recipeText(RENAME, NEW_TYPE),
      'main.tf': `${BLOCK}module "m" {\n  source = "./m"\n}\n`,
      'm/main.tf': module,
      'terraform.tfstate': stateText([
        stored('shop_item.a', { old: 1 }),
        stored('module.m.shop_item.a', { old: 1 }, {}, 'rival/shop'),
      ]),
    });
    await migrate();
    expect(text('m/main.tf')).toBe(module);
    expect(state().resources.map(({ type }) => type)).toEqual(['shop_good', 'shop_item']);
  });

  test('must be the same in state and in HCL', async () => {
    const { blockers } = project({ ...FILES, 'terraform.tfstate': STATE.replace('acme', 'rival') });
    expect(await blockers()).toEqual([
      expect.stringMatching(/^recipe\/provider main.tf:1 The state has it under rival\/shop/),
    ]);
  });

  test('is replaced whole by one of the same name', async () => {
    const { migrate, text, state } = project({
      ...FILES,
      'recipe.jsonc': recipeText(RENAME, {}, { from: 'acme/shop', provider: 'fork/shop@0.5.0' }),
      'terraform.tfstate': stateText([
        stored('shop_item.a', { old: 1 }, { private: 'e30=' }),
        stored('shop_shelf.s', {}),
      ]),
    });
    const { notes } = await migrate();
    expect(text('versions.tf')).toBe(requirement('0.5.0', 'fork/shop'));
    expect(state().resources.map(({ provider }) => provider)).toEqual([
      providerOf('fork/shop'),
      providerOf('fork/shop'),
    ]);
    expect(state().resources[0].instances[0].private).toBe('e30=');
    expect(notes).toContainEqual(
      expect.objectContaining({ rule: 'recipe/provider', message: expect.stringContaining('shop_shelf') }),
    );
  });

  test('of another name needs its own settings, and the old one stays while it is used', async () => {
    const files = {
      'recipe.jsonc': recipeText(
        [],
        { type: 'mall_item', schemaVersion: 0 },
        { from: 'acme/shop', provider: 'acme/mall@3.0.0' },
      ),
      'main.tf': 'provider "shop" {\n  alias = "eu"\n}\nresource "shop_item" "a" {\n  provider = shop.eu\n}\n',
      'terraform.tfstate': stateText([{ ...stored('shop_item.a', {}), provider: `${providerOf('acme/shop')}.eu` }]),
    };
    expect(await project(files).blockers()).toEqual([
      expect.stringMatching(/^recipe\/provider main.tf:1 This configures acme\/shop/),
    ]);
    const { migrate, text, state } = project({
      ...files,
      'mall.tf': 'provider "mall" {\n  alias = "eu"\n}\n',
      'versions.tf': requirement().replace('    shop', '    mall = { source = "acme/mall" }\n    shop'),
    });
    await migrate();
    expect(text()).toContain('resource "mall_item" "a" {\n  provider = mall.eu\n}');
    expect(text('versions.tf')).toMatch(/source += "acme\/mall"\s+version = ">= 3.0.0"[^]*acme\/shop/);
    expect(state().resources[0].provider).toBe(`${providerOf('acme/mall')}.eu`);
  });

  test('that a recipe moves to is required, in place of the old one', async () => {
    const { migrate, text } = project({
      ...FILES,
      'recipe.jsonc': recipeText([], {}, { from: 'acme/shop', provider: 'acme/shop-beta@3.0.0' }),
    });
    await migrate();
    expect(text()).toContain('provider = shop-beta\n');
    expect(text('versions.tf')).toMatchInlineSnapshot(`
      "terraform {
        required_providers {
          shop-beta = {
            source  = "acme/shop-beta"
            version = ">= 3.0.0"
          }
        }
      }
      "
    `);
  });

  test('that is built in has no alias', async () => {
    const { migrate, text, state } = project({
      'versions.tf': '',
      'main.tf': 'provider "null" {\n  alias = "x"\n}\nresource "null_resource" "a" {\n  provider = null.x\n}\n',
      'terraform.tfstate': stateText([
        { ...stored('null_resource.a', { id: '1', triggers: null }), provider: `${providerOf('hashicorp/null')}.x` },
      ]),
    });
    await migrate({ recipe: shipped('null-to-terraform-data.jsonc') });
    expect(text()).toContain('resource "terraform_data" "a" {}');
    expect(state().resources[0].provider).toBe('provider["terraform.io/builtin/terraform"]');
  });

  test.each([
    ['1.0.0', '', '2.0.0'],
    ['~> 1.0', '1.4.0', '~> 2.0.0'],
    ['>= 2.0.0', '', '>= 2.0.0'],
    ['2.3.0', '', '2.3.0'],
    ['>= 1.0', '2.3.0', '>= 1.0'],
  ])('constraint %s, with %j locked, becomes %s', async (before, locked, after) => {
    const lock = locked && `provider "registry.terraform.io/acme/shop" {\n  version = "${locked}"\n}\n`;
    const { migrate, text } = project({ ...FILES, 'versions.tf': requirement(before), '.terraform.lock.hcl': lock });
    expect((await migrate()).next[0]).toMatch(/init -upgrade$/);
    expect(text('versions.tf')).toBe(requirement(after));
  });

  test('gets a requirement where it had none', async () => {
    const { migrate, text } = project({
      'versions.tf': '',
      'main.tf': '# Suffixes.\n\nresource "random_string" "a" {\n  number = false\n}\n',
      'terraform.tfstate': stateText([stored('random_string.a', { number: false }, {}, 'hashicorp/random')]),
    });
    await migrate({ recipe: shipped('random-numeric.jsonc') });
    expect(text()).toMatchInlineSnapshot(`
      "# Suffixes.

      terraform {
        required_providers {
          random = {
            source  = "hashicorp/random"
            version = ">= 3.6.3"
          }
        }
      }

      resource "random_string" "a" {
        numeric = false
      }
      "
    `);
  });

  test('that nothing uses is an error', async () => {
    await expect(project(FILES).run({ recipe: shipped('random-numeric.jsonc') })).rejects.toThrow(
      'no resource here is one of hashicorp/random',
    );
  });
});

test('several roots, their workspaces and a shared module go as one, and come back', async () => {
  const root = `${requirement()}module "m" {\n  source   = "../modules/m"\n  for_each = { x = 1 }\n}\noutput "o" {\n  value = [for m in module.m : m.item.old]\n}\n`;
  const state = stateText([stored('module.m["x"].shop_item.a', { old: 1 })]);
  const files = {
    'recipe.jsonc': recipeText(RENAME),
    'modules/m/main.tf': `${requirement('>= 1.0')}${BLOCK}output "item" {\n  value = shop_item.a\n}\n`,
    ...{ 'a/main.tf': root, 'a/terraform.tfstate': state, 'a/terraform.tfstate.d/dev/terraform.tfstate': state },
    ...{ 'b/main.tf': root, 'b/terraform.tfstate': state },
    ...{ 'c/main.tf': 'resource "other_thing" "x" {}\n', 'c/terraform.tfstate': stateText([]) },
  };
  const { dir, run, migrate, text } = project(files);
  const alone = await run({ dirs: [join(dir, 'a')] });
  expect(alone.blockers).toMatchObject([{ rule: 'core/shared-file' }]);
  expect(alone.next).toEqual([
    expect.stringMatching(/^tfpx upgrade \S+a \S+b --recipe \S+recipe.jsonc --no-verify --write$/),
  ]);
  expect((await migrate()).files).toHaveLength(6);
  expect(text('b/main.tf')).toContain('m.item.new');
  expect(text('modules/m/main.tf')).toContain('">= 2.0.0"');
  expect(text('a/terraform.tfstate.d/dev/terraform.tfstate')).toContain('"new": 1');
  await restore({ dirs: [join(dir, 'b')] });
  for (const [name, before] of Object.entries(files)) expect(text(name)).toBe(before);
});

test('a downloaded module gets a patch, and one that is not on disk stops its state', async () => {
  const source = 'git::https://example.com/m.git?ref=v1';
  const files = {
    ...FILES,
    'main.tf': `module "m" {\n  source = "${source}"\n}\n`,
    'terraform.tfstate': stateText([stored('module.m.shop_item.a', { old: 1 })]),
  };
  expect(await project(files).blockers()).toEqual([expect.stringMatching(/^core\/unsettled main.tf:1 /)]);
  const { blockers, patches, next } = await project({
    ...files,
    '.terraform/modules/modules.json': JSON.stringify({
      Modules: [{ Key: 'm', Source: source, Dir: '.terraform/modules/m' }],
    }),
    '.terraform/modules/m/main.tf': requirement('>= 1.0') + BLOCK,
  }).run();
  expect(blockers).toMatchObject([
    { rule: 'core/unreachable-hcl', message: expect.stringContaining('needs edits: those of the recipe.') },
  ]);
  expect(patches?.[0].patch).toContain('+  new = 1');
  expect(next.at(-1)).toMatch(/^tfpx migrate-config \S+ --recipe \S+ --module /);
});

test('JSON syntax, an override file and CRLF are edited as they are', async () => {
  const steps = [
    ...RENAME,
    { rename: 'net.model', to: 'net.kind' },
    { toAttribute: 'cpu', as: 'object' },
    { default: 'size', value: 1 },
  ];
  const json = (a: object, type: string, value: string) =>
    JSON.stringify({ resource: { [type]: { a } }, locals: { x: value } }, null, 2);
  const { migrate, text } = project({
    'recipe.jsonc': recipeText(steps, NEW_TYPE),
    'main.tf.json': json(
      { old: 1, net: [{ model: '${var.m}' }], cpu: [{ n: 1 }], lifecycle: { ignore_changes: ['old'] } },
      'shop_item',
      '${shop_item.a.old}',
    ),
    'override.tf': BLOCK.replaceAll('\n', '\r\n'),
    'terraform.tfstate': STATE,
  });
  await migrate();
  const expected = {
    new: 1,
    net: [{ kind: '${var.m}' }],
    cpu: { n: 1 },
    size: 1,
    lifecycle: { ignore_changes: ['new'] },
  };
  expect(JSON.parse(text('main.tf.json'))).toEqual(JSON.parse(json(expected, 'shop_good', '${shop_good.a.new}')));
  expect(text('override.tf')).toBe('resource "shop_good" "a" {\r\n  new = 1\r\n}\r\n');
});

unitTest("a Terragrunt unit's generated requirement is edited where it is written", async () => {
  setEnv('TG_TF_PATH', 'terraform');
  const generate = (version: string) =>
    `${LOCAL_STATE}generate "versions" {\n  path = "versions.tf"\n  if_exists = "overwrite"\n  contents = <<EOF\n${requirement(version)}EOF\n}\n`;
  const { dir, run, text } = project({
    'recipe.jsonc': recipeText(RENAME),
    'modules/m/main.tf': BLOCK,
    'live/root.hcl': generate('1.0.0'),
    'live/prod/terragrunt.hcl':
      'include "root" { path = find_in_parent_folders("root.hcl") }\nterraform { source = "../../modules//m" }\n',
    'live/prod.tfstate': STATE,
  });
  expect(await run({ dirs: [join(dir, 'live/prod')] })).toMatchObject({ blockers: [], status: 'written' });
  expect(text('live/root.hcl')).toBe(generate('2.0.0'));
  expect(text('modules/m/main.tf') + text('live/prod.tfstate')).not.toMatch(/\bold\b/);
});

test.each(['config', 'state'])('the two halves, %s first, give what upgrade gives', async (first) => {
  const steps = [...RENAME, { retype: 'port', from: 'string', to: 'number' }];
  const make = () =>
    item(steps, '  old  = 1\n  port = "80"', { old: 1, port: '80' }, { rest: 'locals {\n  x = shop_item.a.port\n}\n' });
  const [whole, halves] = [make(), make()];
  await whole.migrate();
  const runs = [() => migrateConfig(halves.options), () => migrateState({ ...halves.options, state: halves.dir })];
  for (const run of first === 'config' ? runs : runs.reverse())
    expect(await run()).toMatchObject({ status: 'written' });
  expect([halves.text(), halves.state()]).toEqual([whole.text(), whole.state()]);
  expect(await halves.run()).toMatchObject({ status: 'unchanged' });
});

test('a reference to a value that only the state has is translated after migrate-state too', async () => {
  const step = { change: 'id', in: 'state', to: 'lower(value)', back: 'upper(value)' };
  const { options, dir, text } = project({
    'recipe.jsonc': recipeText([step]),
    'versions.tf': requirement('2.0.0'),
    'main.tf': 'resource "shop_item" "a" {}\nlocals {\n  x = shop_item.a.id\n}\n',
    'terraform.tfstate': stateText([stored('shop_item.a', { id: 'AB' })]),
  });
  await migrateState({ ...options, state: dir });
  for (const status of ['written', 'unchanged']) expect(await migrateConfig(options)).toMatchObject({ status });
  expect(text()).toContain('x = upper(shop_item.a.id)\n');
});

test('a preview shows no text from the state, since no schema tells which is a secret', async () => {
  const steps = [
    { rename: 'result', to: 'value' },
    { change: 'salt', to: 'upper(value)' },
    { default: 'mode', value: 'fast' },
    ...RENAME,
  ];
  const { dir, options } = item(steps, '', { result: 'k7Qx-91mPz', salt: 'a8fk2', old: 7 });
  let diff: string[] = [];
  const state = join(dir, 'terraform.tfstate');
  const report = await migrateState({ state, recipe: options.recipe, onDiff: (lines) => (diff = lines) });
  expect(JSON.stringify([report, diff])).not.toMatch(/k7Qx|a8fk2/i);
  expect(diff).toEqual(
    expect.arrayContaining([
      '+ value = (sensitive value)',
      '+ salt = (sensitive value)',
      '+ mode = "fast"',
      '+ new = 7',
    ]),
  );
  expect(report.notes.map(({ rule }) => rule)).toContain('recipe/schema');
  expect([readFileSync(state, 'utf8').includes('"serial": 1'), existsSync(join(dir, '.tfpx'))]).toEqual([true, false]);
});

test('a state of Terraform 0.11 is refused', async () => {
  const { blockers } = item(RENAME, '', {}, { instance: { attributes: undefined, attributes_flat: { old: '1' } } });
  expect(await blockers()).toEqual(['core/unsettled - It is stored as Terraform 0.11 wrote it.']);
});

test.each([
  [{ to: 'telmate' }, 'Give --to or --recipe, not both.'],
  [{ recipe: undefined }, 'Give a target with --to, or a recipe with --recipe.'],
  [{ only: ['shop_item.a'] }, '--only is for --to'],
  [{ recipe: 'missing.jsonc' }, 'missing.jsonc'],
])('%j is an error', async (more, message) => {
  await expect(upgrade({ ...project(FILES).options, ...more })).rejects.toThrow(message);
});
