import { describe, expect, test } from 'vitest';
import { item, mark, project, recipeText, stateText, stored } from '../../support/recipes.ts';

const local = (expression: string) => `locals {\n  x = ${expression}\n}\n`;
const ignoring = (list: string) => `\n\n  lifecycle {\n    ignore_changes = [${list}]\n  }`;

describe('rename', () => {
  test('reaches nested and dynamic blocks, references, ignore_changes and marks', async () => {
    const { migrate, text, object } = item(
      [
        { rename: 'net', to: 'nic' },
        { rename: 'nic.model', to: 'nic.kind' },
      ],
      `  net {
    model = "a" # first
  }
  dynamic "net" {
    for_each = ["b"]
    content {
      model = net.value
    }
  }${ignoring('net[0].model, net[1].tags["k"], labels["k"]')}`,
      { net: [{ model: 'a' }, { model: 'b' }] },
      {
        rest: local('[shop_item.a.net[0].model, shop_item.a.net[*].model, [for n in shop_item.a.net : n.model]]'),
        instance: { sensitive_attributes: [mark('net', 1, 'model')], private: 'e30=' },
      },
    );
    await migrate();
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_item" "a" {
        nic {
          kind = "a" # first
        }
        dynamic "nic" {
          for_each = ["b"]
          iterator = net
          content {
            kind = net.value
          }
        }

        lifecycle {
          ignore_changes = [nic[0].kind, nic[1].tags["k"], labels["k"]]
        }
      }
      locals {
        x = [shop_item.a.nic[0].kind, shop_item.a.nic[*].kind, [for n in shop_item.a.nic : n.kind]]
      }
      "
    `);
    expect(object()).toEqual({
      schema_version: 0,
      attributes: { nic: [{ kind: 'a' }, { kind: 'b' }] },
      sensitive_attributes: [mark('nic', 1, 'kind')],
      private: 'e30=',
    });
  });

  test('moves an argument into a block, and another out of one', async () => {
    const { migrate, text, object } = item(
      [{ rename: 'cores', to: 'cpu.cores' }, { rename: 'ram.size', to: 'memory' }, { drop: 'ram' }],
      `  cores = 2\n\n  ram {\n    size = 512\n  }${ignoring('cores, ram[0].size')}`,
      { cores: 2, ram: [{ size: 512 }] },
      { rest: local('shop_item.a.cores'), instance: { sensitive_attributes: [mark('ram')] } },
    );
    await migrate();
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_item" "a" {
        memory = 512

        cpu {
          cores = 2
        }

        lifecycle {
          ignore_changes = [cpu[0].cores, memory]
        }
      }
      locals {
        x = shop_item.a.cpu[0].cores
      }
      "
    `);
    expect(object()).toMatchObject({ sensitive_attributes: [mark('memory')] });
    expect(object().attributes).toEqual({ cpu: [{ cores: 2 }], memory: 512 });
  });

  test('edits an object that is written out, and refuses one that an expression gives', async () => {
    const steps = [{ rename: 'opts.old', to: 'opts.new' }, { drop: 'opts.gone' }, { default: 'opts.added', value: 1 }];
    const attributes = { opts: { old: 'x', gone: true } };
    const { migrate, text, object } = item(steps, '  opts = { old = "x", gone = true }', attributes, {
      rest: local('shop_item.a.opts.old'),
    });
    await migrate();
    expect(text()).toContain('opts = { new = "x", added = 1 }');
    expect(text()).toContain('x = shop_item.a.opts.new');
    expect(object().attributes).toEqual({ opts: { new: 'x', added: 1 } });
    const hidden = item(steps.slice(0, 1), '  opts = local.x', attributes, { rest: local('{ old = "x" }') });
    expect(await hidden.blockers()).toEqual([
      expect.stringMatching(/^recipe\/rename main.tf:2 opts.old lies inside the value/),
    ]);
  });

  test('overwrites no value unless it is told to', async () => {
    const [step, attributes] = [
      { rename: 'a', to: 'b' },
      { a: 1, b: 2 },
    ];
    expect(await item([step], '  a = 1\n  b = 2', attributes).blockers()).toEqual([
      'recipe/rename recipe.jsonc:1 The state has different values for a and b.',
      'recipe/rename main.tf:2 Both a and b are set.',
    ]);
    for (const [steps, b] of [
      [[{ ...step, overwrite: true }], 1],
      [[{ drop: 'a', in: 'state' }, step], 2],
    ] as const) {
      const { migrate, object } = item([...steps], '  a = 1', attributes);
      await migrate();
      expect(object().attributes).toEqual({ b });
    }
  });

  test('carries an empty value over, and takes a map of empty strings for a value', async () => {
    const steps = [{ rename: 'a', to: 'b' }];
    const { migrate, object } = item(steps, '  a = []', { a: [], b: null });
    await migrate();
    expect(object().attributes).toEqual({ b: [] });
    expect(await item(steps, '', { a: { k: '' }, b: { other: '' } }).blockers()).toEqual([
      expect.stringContaining('different values'),
    ]);
  });

  test('says when a name is in neither state nor HCL', async () => {
    const { notes } = await item([{ rename: 'sise', to: 'bytes' }], '  size = 1', { size: 1 }).migrate();
    expect(notes.filter(({ rule }) => rule === 'recipe/rename')).toMatchObject([{ warning: true, path: null }]);
  });
});

describe('change', () => {
  const split = {
    change: 'tags',
    when: 'can(tostring(value)) && value != null',
    to: 'split(";", value)',
    back: 'join(";", value)',
  };

  test.each([
    ['"a;b"', '["a", "b"]'],
    ['var.tags', 'split(";", var.tags)'],
  ])('makes %s into %s, and a reference keeps its value', async (before, after) => {
    const rest = `variable "tags" {\n  default = "a;b"\n}\n${local('shop_item.a.tags')}`;
    const { migrate, text, object } = item([split], `  tags = ${before}`, { tags: 'a;b' }, { rest });
    await migrate();
    expect(text()).toContain(`tags = ${after}\n`);
    expect(text()).toContain('x = join(";", shop_item.a.tags)\n');
    expect(object().attributes).toEqual({ tags: ['a', 'b'] });
  });

  test('wraps a value that is not known once, and lets null through', async () => {
    const { migrate, text } = item([{ change: 'name', to: 'lower(value)' }], '  name = data.other.x.name', {
      name: 'A',
    });
    await migrate();
    expect(text()).toContain('name = data.other.x.name == null ? null : lower(data.other.x.name)\n');
  });

  test('gives a state value from the others, and an output follows', async () => {
    const step = {
      change: 'id',
      in: 'state',
      when: '!strcontains(value, "/")',
      to: '"${self.node}/${value}"',
      back: 'value',
    };
    const { migrate, state, object } = project({
      'recipe.jsonc': recipeText([step], { schemaVersion: 3 }),
      'main.tf': 'resource "shop_item" "a" {}\noutput "id" {\n  value = shop_item.a.id\n}\n',
      'terraform.tfstate': stateText([stored('shop_item.a', { id: '7', node: 'n1' })], {
        id: { value: '7', type: 'string' },
      }),
    });
    await migrate();
    expect(object()).toMatchObject({ schema_version: 3, attributes: { id: 'n1/7', node: 'n1' } });
    expect(state().outputs.id.value).toBe('n1/7');
  });

  test('is refused where a second run would repeat it, and a rename is the way out', async () => {
    const [step, rest] = [
      { change: 'size', to: 'value * 1024', back: 'value / 1024' },
      `locals {\n  gb = 1\n  x  = shop_item.a.size + 1\n}\n`,
    ];
    expect(await item([step], '  size = 2', { size: 2 }).blockers()).toEqual([
      expect.stringMatching(/^recipe\/second-run recipe.jsonc:1 /),
      expect.stringMatching(/^recipe\/second-run main.tf:1 /),
    ]);
    const { migrate, text, object } = item(
      [step, { rename: 'size', to: 'mb' }],
      '  size = local.gb + 1',
      { size: 2 },
      { rest },
    );
    await migrate();
    expect(text()).toContain('mb = (local.gb + 1) * 1024\n');
    expect(text()).toContain('x  = (shop_item.a.mb / 1024) + 1\n');
    expect(object().attributes).toEqual({ mb: 2048 });
  });

  test('refuses a reference with no way back, and a value that it cannot work out', async () => {
    const steps = [{ change: 'name', to: 'lower(value)' }];
    expect(await item(steps, '  name = "A"', { name: 'A' }, { rest: local('shop_item.a.name') }).blockers()).toEqual([
      'core/references main.tf:5 The reference to name cannot be translated.',
    ]);
    expect(await item(steps, '', { name: ['A'] }).blockers()).toEqual([
      expect.stringMatching(/^recipe\/change .* cannot be worked out/),
    ]);
  });

  test('never writes a number that was rounded', async () => {
    const { blockers } = project({
      'recipe.jsonc': recipeText([{ retype: 'n', from: 'number', to: 'string' }]),
      'main.tf': 'resource "shop_item" "a" {}\n',
      'terraform.tfstate': stateText([stored('shop_item.a', { n: 77 })]).replace('77', '12345678901234567891'),
    });
    expect(await blockers()).toEqual([expect.stringMatching(/^recipe\/retype /)]);
  });

  test('keeps a mark on a value that gets another shape', async () => {
    const step = { change: 'keys', when: '!can(tostring(value))', to: 'join(",", value)' };
    const { migrate, object } = item(
      [step],
      '',
      { keys: ['a', 'b'] },
      { instance: { sensitive_attributes: [mark('keys', 1)] } },
    );
    await migrate();
    expect(object()).toMatchObject({ attributes: { keys: 'a,b' }, sensitive_attributes: [mark('keys')] });
  });
});

test.each([
  ['string', 'number', '"80"', '80', '80', 80, 'tostring(shop_item.a.v)'],
  ['string', 'bool', 'local.v', 'local.v', 'true', true, 'tostring(shop_item.a.v)'],
  ['string', 'number', '""', 'null', '', null, 'tostring(shop_item.a.v)'],
  ['string', 'list(string)', '""', 'null', '', null, 'one(shop_item.a.v)'],
  ['number', 'string', '80', '"80"', 80, '80', 'tonumber(shop_item.a.v)'],
  ['string', 'list(string)', 'local.v', '[local.v]', 'true', ['true'], 'one(shop_item.a.v)'],
  ['set(string)', 'string', '["a"]', '"a"', ['a'], 'a', 'toset(shop_item.a.v[*])'],
  ['number', 'dynamic', '"1"', 'tonumber("1")', 1, { value: 1, type: 'number' }, 'shop_item.a.v'],
  [
    'map(string)',
    'dynamic',
    '{ a = 1, b = local.v }',
    '{ a = tostring(1), b = local.v }',
    { a: '1', b: 'true' },
    { value: { a: '1', b: 'true' }, type: ['object', { a: 'string', b: 'string' }] },
    'tomap(shop_item.a.v)',
  ],
])('retype from %s to %s makes %s into %s', async (from, to, before, after, value, converted, reference) => {
  const rest = 'locals {\n  v = "true"\n  x = shop_item.a.v\n}\n';
  const { migrate, text, object } = item([{ retype: 'v', from, to }], `  v = ${before}`, { v: value }, { rest });
  await migrate();
  expect(text()).toContain(`{\n  v = ${after}\n}`);
  expect(text()).toContain(`x = ${reference}\n`);
  expect(object().attributes).toEqual({ v: converted });
});

test('drop takes the value, its mark and its ignore_changes entry, and refuses a reference', async () => {
  const [steps, body] = [[{ drop: 'old' }], `  old  = var.old\n  kept = 1${ignoring('old, kept')}`];
  const [rest, instance] = ['variable "old" {}\n', { sensitive_attributes: [mark('old')] }];
  const { migrate, text, object } = item(steps, body, { old: 'x', kept: 1 }, { rest, instance });
  expect((await migrate()).notes.map(({ rule }) => rule)).toContain('core/unused-variable');
  expect(text()).toContain(`{\n  kept = 1${ignoring('kept')}\n}`);
  expect(object()).toEqual({ schema_version: 0, attributes: { kept: 1 }, sensitive_attributes: [] });
  expect(await item(steps, '  old = 1', { old: 1 }, { rest: local('shop_item.a.old') }).blockers()).toEqual([
    'core/references main.tf:5 The reference to old cannot be translated.',
  ]);
});

test('default fills only what is not set, and its text stays text', async () => {
  const steps = [
    { default: 'a', value: '${x}' },
    { default: 'b', value: true },
    { default: 'c', value: { k: [1] }, in: 'state' },
  ];
  const { migrate, text, object } = item(steps, '  b = false', { a: null, b: false });
  await migrate();
  expect(text()).toContain('{\n  b = false\n  a = "$${x}"\n}');
  expect(object().attributes).toEqual({ a: '${x}', b: false, c: { k: [1] } });
});

describe('toAttribute', () => {
  test('makes one block an object', async () => {
    const { migrate, text, object } = item(
      [
        { toAttribute: 'cpu', as: 'object' },
        { rename: 'cpu.n', to: 'cpu.cores' },
      ],
      `  # Sized for the night.\n  cpu {\n    n = 2 # even\n  }${ignoring('cpu[0].n')}`,
      { cpu: [{ n: 2 }] },
      {
        rest: local('[shop_item.a.cpu[0].n, shop_item.a.cpu[*].n, length(shop_item.a.cpu)]'),
        instance: { sensitive_attributes: [mark('cpu', 0, 'n')] },
      },
    );
    await migrate();
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_item" "a" {
        # Sized for the night.
        cpu = {
          cores = 2 # even
        }

        lifecycle {
          ignore_changes = [cpu.cores]
        }
      }
      locals {
        x = [shop_item.a.cpu.cores, shop_item.a.cpu[*].cores, length(shop_item.a.cpu[*])]
      }
      "
    `);
    expect(object()).toMatchObject({ attributes: { cpu: { cores: 2 } }, sensitive_attributes: [mark('cpu', 'cores')] });
  });

  test('makes plain and dynamic blocks a list, and refuses several for an object', async () => {
    const body =
      '  rule {\n    port = 1\n  }\n  dynamic "rule" {\n    for_each = { a = 2 } # by name\n    content {\n      name = rule.key\n      port = rule.value\n    }\n  }';
    const attributes = { rule: [{ port: 1 }, { name: 'a', port: 2 }] };
    const { migrate, text } = item([{ toAttribute: 'rule', as: 'list' }], body, attributes);
    await migrate();
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_item" "a" {
        # by name
        rule = concat([
          {
            port = 1
          },
        ], [for rule_key, rule in { a = 2 } : {
          name = rule_key
          port = rule
        }])
      }
      "
    `);
    expect(await item([{ toAttribute: 'rule', as: 'object' }], body, attributes).blockers()).toEqual([
      expect.stringMatching(/^recipe\/to-attribute recipe.jsonc:1 There are several/),
    ]);
  });
});

describe('toBlock', () => {
  test('makes an object a block, with its comments', async () => {
    const { migrate, text, object } = item(
      [{ toBlock: 'cpu', from: 'object' }],
      `  cpu = {\n    # Sized for the night.\n    n = 2, # even\n  }${ignoring('cpu["n"]')}`,
      { cpu: { n: 2 } },
      { rest: local('shop_item.a.cpu.n'), instance: { sensitive_attributes: [mark('cpu', 'n')] } },
    );
    await migrate();
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_item" "a" {
        cpu {
          # Sized for the night.
          n = 2 # even
        }

        lifecycle {
          ignore_changes = [cpu[0].n]
        }
      }
      locals {
        x = one(shop_item.a.cpu).n
      }
      "
    `);
    expect(object()).toMatchObject({ attributes: { cpu: [{ n: 2 }] }, sensitive_attributes: [mark('cpu', 0, 'n')] });
  });

  test('makes an expression a dynamic block, once it knows the arguments', async () => {
    const [step, attributes] = [{ toBlock: 'rule', from: 'list' }, { rule: [{ port: 1 }] }];
    const rest = local('[{ port = 1 }]');
    expect(await item([step], '  rule = local.x', attributes, { rest }).blockers()).toEqual([
      'recipe/to-block main.tf:2 rule is set by an expression.',
    ]);
    const { migrate, text } = item([{ ...step, attributes: ['port'] }], '  rule = local.x', attributes, { rest });
    await migrate();
    expect(text()).toMatchInlineSnapshot(`
      "resource "shop_item" "a" {
        dynamic "rule" {
          for_each = local.x == null ? [] : local.x
          content {
            port = try(rule.value.port, null)
          }
        }
      }
      locals {
        x = [{ port = 1 }]
      }
      "
    `);
  });
});
