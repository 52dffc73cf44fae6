import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { maskSecrets } from '../../src/hcl/edit/mask.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { locate } from '../../src/hcl/locate.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { parseSource, storedText } from '../../src/hcl/sources.ts';
import { itemsWithin, nameOf } from '../../src/hcl/walk.ts';
import { proxmoxBlocks } from '../../src/providers/block-names.ts';
import { Masker } from '../../src/util/masker.ts';
import { scratchFolder } from '../support/folders.ts';
import { installed, terraform } from '../support/programs.ts';

const read = (json: string | object) =>
  parseSource('main.tf.json', typeof json === 'string' ? json : JSON.stringify(json), proxmoxBlocks);
const native = async (json: string | object) => (await read(json)).text.replace(/\s+/g, ' ').trim();
const vm = (body: object) => ({ resource: { proxmox_vm_qemu: { a: body } } });

async function edited(json: string, ...edits: [string | RegExp, string][]) {
  const file = await read(json);
  return storedText(
    file,
    edits.reduce((text, [old, next]) => text.replace(old, next), file.text),
  );
}

/** Strings in JSON syntax, with their values where `var.n` is 2. */
const TEMPLATES: [string, unknown][] = [
  ['a "b" \\n\n\t\u0001é', 'a "b" \\n\n\t\u0001é'],
  ['${var.n}', 2],
  ['${ [var.n,\n 3] }', [2, 3]],
  ['$${var.n} %%{ x } $ % $$', '${var.n} %{ x } $ % $$'],
  ['"${var.n}\\"', '"2\\"'],
  ['${"}\\"${{ a = "{" }.a}"}!', '}"{!'],
  ['%{ if var.n > 1 }"big"%{ else }small%{ endif }', '"big"'],
  ['a ${~ var.n /* } */ ~} b', 'a2b'],
];

describe('reading', () => {
  it.each(TEMPLATES)('evaluates the string %j', async (text, value) => {
    const files = { 'a.tf.json': JSON.stringify({ locals: { a: text } }), 'b.tf': 'variable "n" { default = 2 }' };
    const { scope } = await loadConfiguration(scratchFolder(files));
    expect(evaluate(parseExpression('local.a'), scope)).toEqual(value);
  });

  it('takes blocks as objects or arrays at every level', async () => {
    const json = [{ resource: [{ t: [{ a: [{}] }, { b: {} }] }] }, { provider: { p: [{}, { alias: 'x' }] } }];
    expect(await native(json)).toBe(
      'resource "t" "a" { } resource "t" "b" { } provider "p" { } provider "p" { alias = "x" }',
    );
  });

  it("tells a block from an argument by the provider's schema", async () => {
    const text = await native({
      ...vm({ vga: { type: 'std' }, serial: [], usb: null, cpu: 'host', other: [] }),
      provider: { proxmox: { pm_log_levels: { '//': 'debug' } } },
    });
    expect(text).toContain('{ vga { type = "std" } cpu = "host" other = [] }');
    expect(text).toContain('pm_log_levels = { "//" = "debug" }');
  });

  it('reads types and references as source, and defaults as they are', async () => {
    const text = await native({
      variable: { v: { type: 'list(string)', default: ['${x}'] } },
      module: { m: { providers: { 'p.a': 'p.b' }, depends_on: ['t.a'] } },
      ...vm({
        dynamic: { disk: { for_each: [1], iterator: 'it', content: { size: '${it.value}' } } },
        lifecycle: { ignore_changes: ['disk[0].size'] },
      }),
    });
    expect(text).toContain('type = list(string) default = ["$${x}"]');
    expect(text).toContain('providers = { p.a = p.b } depends_on = [t.a]');
    expect(text).toContain('dynamic "disk" { for_each = [1] iterator = it content { size = it.value } }');
    expect(text).toContain('ignore_changes = [disk[0].size]');
  });

  it('gives places in the JSON', async () => {
    const file = await read(JSON.stringify(vm({ name: 'a', disk: [{ size: '1G' }] }), null, 2));
    const places = itemsWithin(file.body).map((item) => `${nameOf(item)} ${locate(file, item.start).line}`);
    expect(places).toEqual(['resource 4', 'name 5', 'disk 7', 'size 8']);
  });

  it.each([
    ['{\n"locals": {},}', /json:2:14: this is not valid JSON/],
    ['{"locals": {"a": 1,\n"a": 2}}', /json:2:1: this argument is set twice/],
    ['{"locals": {"a":\n"${1"}}', /json:2:1: this string is not a valid template/],
    ['{"resource": {"t": 1}}', /json:1:20: an object is needed/],
    ['{"locals": {"a = 1\\nb": 2}}', /no name of an argument/],
    [`{"locals": {"a": ${'['.repeat(9000)}`, /nesting is deeper/],
  ])('refuses bad input with its place, case %#', (text, message) => expect(read(text)).rejects.toThrow(message));

  it('masks secrets', () => {
    const json = { '//': 'password = "zq-one"', variable: { v: { sensitive: true, default: ['zq-two'] } } };
    const text = JSON.stringify({ ...json, ...vm({ name: 'web', cipassword: 'zq-three' }) });
    const masked = maskSecrets('a.tf.json', text, new Masker({}));
    expect(masked).not.toContain('zq-');
    expect(masked).toContain('"name":"web"');
  });
});

describe('writing', () => {
  const SPREAD = `{
\t"resource" : {"proxmox_vm_qemu": {
\t\t"a": {
\t\t\t"//": "Ours",
\t\t\t"desc" :  "caf\\u00e9", "memory": 2.048e3,
\t\t\t"cores": 2,
\t\t\t"disk": [
\t\t\t\t{ "//": "Root", "size": "1G" }
\t\t\t]
\t\t}
\t}}
}
`;

  it.each(['\n', '\r\n'])('keeps untouched bytes, order and comments, with line ends %j', async (lineEnd) => {
    const result = await edited(
      SPREAD.replaceAll('\n', lineEnd),
      ['proxmox_vm_qemu', 'other'],
      ['desc =', 'description ='],
      ['cores = 2', 'cpu {\ncores = var.n # as it was\n}'],
      ['"1G"', '"2G"\nslot = "scsi0"'],
    );
    const expected = SPREAD.replace('proxmox_vm_qemu', 'other')
      .replace('"desc"', '"description"')
      .replace('"cores": 2', () => '"cpu": {\n\t\t\t\t"//": "cores: as it was",\n\t\t\t\t"cores": "${var.n}"\n\t\t\t}')
      .replace('"1G"', '"2G", "slot": "scsi0"');
    expect(result).toBe(expected.replaceAll('\n', lineEnd));
  });

  it.each([
    ['a second block', 'disk {\nslot = 1\n}\ndisk {\nslot = 2\n}'],
    ['a block before the old one', 'disk {\nslot = 0\n}\ndisk {\nslot = 1\n}'],
    ['blocks around a dynamic one', 'disk {\nslot = 1\n}\ndynamic "disk" {\nfor_each = x\ncontent {\n}\n}\ndisk {\n}'],
    ['no block', 'name = "a"'],
    ['references', 'depends_on = [t.a]\nlifecycle {\nignore_changes = [disk[0].size]\n}'],
    ['keys and escapes', 'x = { (var.k) = "$${a} \\"${b}\\"\\n", "a b" = [-1, null, f("c")] }'],
  ])('writes %s so that it is read back', async (_, body) => {
    const hcl = `resource "proxmox_vm_qemu" "a" {\n${body}\n}\n`;
    const file = await read(vm({ disk: { slot: 1 } }));
    expect(await native(storedText(file, hcl))).toBe(hcl.replace(/\s+/g, ' ').trim());
  });

  it('changes one entry of a value, and puts new locals among the old', async () => {
    const json = '{"locals":{"m":{"a":  1.0,"b":[1,  2]}}}';
    expect(await edited(json, ['2]', '3], c = 4'], [/^/, 'locals {\nn = 5\n}\n'])).toBe(
      '{"locals":{"m":{"a":  1.0,"b":[1,  3],"c":4},"n":5}}',
    );
  });

  it('moves a resource under a type that has its key already', async () => {
    const result = await edited('{"resource":{"old":{"a":{"x":1}},"new":{"b":{}}}}', ['"old"', '"new"']);
    expect(result).toBe('{"resource":{"new":{"b":{},"a":{"x":1}}}}');
  });

  it.skipIf(!installed('terraform'))('agrees with Terraform on strings, read and written', async () => {
    const written: [string, unknown][] = [
      ['<<-EOT\n  a "${var.n}"\n  $${b}\\n\n  EOT', 'a "2"\n${b}\\n\n'],
      ['merge({\n a = 1\n b = "x"\n}, {\n c = [\n 1,\n ]\n})', { a: 1, b: 'x', c: [1] }],
      ['"%{ for x in [1, 2] }${x}\\"%{ endfor }"', '1"2"'],
      ['max(1, # one\n 2)', 2],
    ];
    const dir = scratchFolder({ 'b.tf': 'variable "n" { default = 2 }' });
    const json = JSON.stringify({ locals: { read: TEMPLATES.map(([text]) => text) } });
    const file = await read(json);
    const added = `locals {\nwritten = [\n${written.map(([text]) => `${text}\n,`).join('\n')}]\n}\n`;
    const output = 'output "o" {\nvalue = [local.read, local.written]\n}\n';
    writeFileSync(join(dir, 'a.tf.json'), storedText(file, file.text + added + output));
    await terraform('terraform', dir, ['apply', '-auto-approve']);
    const values = JSON.parse(await terraform('terraform', dir, ['output', '-json', 'o']));
    expect(values).toEqual([TEMPLATES, written].map((cases) => cases.map(([, value]) => value)));
  });
});
