import { expect, test } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { blockValue, expandBlock } from '../../src/hcl/expand.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { UNKNOWN } from '../../src/hcl/value.ts';
import { scratchFolder } from '../support/folders.ts';

const load = (files) => loadConfiguration(scratchFolder(files), { env: {} });
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

/** `local.NAME60` is 2^60 times as large as `first`. */
const doubling = (name, first, twice) =>
  `${name}0 = ${first}\n${times(60, (at) => `${name}${at + 1} = ${twice.replaceAll('@', `local.${name}${at}`)}\n`).join('')}`;

const FILES = {
  'main.tf': `locals {
    ${doubling('text', '"ab"', '"${@}${@}"')}
    ${doubling('list', '[1]', 'concat(@, @)')}
    ${doubling('tree', '[1]', '[@, @]')}
    ${doubling('words', '["a"]', '[@, @]')}
    pattern = regexall("", "")
  }`,
  'self.tftpl': '${templatefile("self.tftpl", {})}',
  'twice.tftpl': '%{ if n > 0 }%{ for i in [1, 2] }${templatefile("twice.tftpl", { n = n - 1 })}%{ endfor }%{ endif }',
};

test.each([
  'length([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]])',
  'length(flatten([for a in range(1000) : [for b in range(1000) : range(1000)]]))',
  '"%{ for a in range(1000) }%{ for b in range(1000) }%{ for c in range(1000) }%{ endfor }%{ endfor }%{ endfor }"',
  'setproduct(range(1000), range(1000), range(1000))',
  'local.text60',
  'local.list60',
  'local.tree60',
  'jsonencode(local.tree60)',
  'local.tree60 == local.tree60',
  'length(true ? local.tree60 : local.words60)',
  'templatefile("self.tftpl", {})',
  'templatefile("twice.tftpl", { n = 60 })',
  'format("%999999999s", "a")',
  'formatlist("%999999d", range(1000))',
  'indent(999999999, "a\\nb")',
  'join(local.text18, local.list12)',
  'replace(local.text16, "a", local.text16)',
  'replace(local.text14, "/a/", local.text14)',
  'regexall("a.*c|a", local.text16)',
  'try(local.text60, "a limit is no error")',
])('%s is past the limit, and so unknown', async (text) => {
  const { scope } = await load(FILES);
  expect(evaluate(parseExpression(text), scope)).toBe(UNKNOWN);
  expect(evaluate(parseExpression('length(local.list10)'), scope)).toBe(1024);
});

test('many values that are each within the limit are refused together', async () => {
  const { scope } = await load({
    'main.tf': `locals {\n${times(40, (at) => `a${at} = length(format("%3000000s", ""))\n`).join('')}}`,
  });
  const all = parseExpression(`[${times(40, (at) => `local.a${at}`)}]`);
  expect(() => evaluate(all, scope)).toThrow(/main\.tf:\d+: .* 20 million steps/);
});

test('repetitions multiply through modules and dynamic blocks', async () => {
  const configuration = await load({
    'main.tf': 'module "m" {\n source = "./m"\n count = 200\n}',
    'm/main.tf':
      'resource "vm" "many" { count = 1000 }\nresource "vm" "one" {\n dynamic "disk" {\n for_each = range(1000)\n content {}\n}\n}',
  });
  const [many, one] = configuration.instances();
  expect(many.presence).toBe('unknown');
  expect(blockValue(expandBlock(one.block, one.scope))).toEqual({ disk: UNKNOWN });
});

test('too many instances are refused', async () => {
  const configuration = await load({
    'main.tf': times(3, (at) => `resource "vm" "v${at}" { count = 90000 }\n`).join(''),
  });
  expect(() => configuration.instances()).toThrow(/main\.tf:3: .* 200000 instances/);
});

test('modules that each call the next twice are refused', async () => {
  const calls = (at) => ['a', 'b'].map((name) => `module "${name}" { source = "../m${at + 1}" }\n`).join('');
  const files = Object.fromEntries(times(30, (at) => [`m${at}/main.tf`, calls(at)]));
  await expect(load({ ...files, 'main.tf': 'module "m" { source = "./m0" }' })).rejects.toThrow('20000 module calls');
});
