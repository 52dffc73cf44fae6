import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { upgrade } from '../../src/api/index.ts';
import { maskSecrets } from '../../src/hcl/edit/mask.ts';
import { Masker } from '../../src/util/masker.ts';
import { scratchFolder } from '../support/folders.ts';
import { migrateFolder } from '../support/migrations.ts';
import { GUEST_CONFIGS, LOCAL_STATE, recorded, repository, textAt, unitFile, unitTest } from '../support/units.ts';

const squeezed = (text = '') => text.replace(/\s+/g, ' ');

const VERSIONS =
  'terraform {\n  required_providers {\n    proxmox = { source = "telmate/proxmox", version = "2.9.14" }\n  }\n}\n';

/** A clone that has 4096 MiB, two cores and a disk of 32G, unless its facts are edited. */
const vm = (lines: string, label = 'vm') =>
  `resource "proxmox_vm_qemu" "${label}" {\n  target_node = "pve1"\n  clone       = "ubuntu-cloud"\n  ${lines.replaceAll('; ', '\n  ')}\n}\n`;
const disk = (size: string) => `disk {; type = "scsi"; storage = "local-lvm"; size = ${size}; }`;
const call = (name: string, lines = '') =>
  `module "${name}" {\n  source = "./vm"\n${lines && `  ${lines.replaceAll('; ', '\n  ')}\n`}}\n`;

type Drift = Record<string, string | null>;
const MORE = { memory: '8192' };

/** `guests` gives each address, such as `module.a.vm["x"]`, the keys that were changed in Proxmox. */
function estate(files: Record<string, string>, guests: Record<string, Drift>) {
  const state = JSON.parse(recorded('terraform.tfstate'));
  const [base] = state.resources;
  const resources = new Map();
  const facts: Record<string, string> = { 'pve/9000.conf': recorded('pve/9000.conf') };
  Object.entries(guests).forEach(([address, drift], at) => {
    const [, module, name, key] = /^(?:(.*)\.)?(\w+)(?:\[([^\]]*)\])?$/.exec(address) ?? [];
    const instance = structuredClone(base.instances[0]);
    Object.assign(instance, key && { index_key: JSON.parse(key) }).attributes.id = `pve1/qemu/${100 + at}`;
    const resource = resources.get(`${module} ${name}`) ?? { ...base, module, name, instances: [] };
    resources.set(`${module} ${name}`, resource).get(`${module} ${name}`).instances.push(instance);
    const kept = recorded('pve/100.conf')
      .split('\n')
      .filter((line) => line && !(line.split(':')[0] in drift));
    const changed = Object.entries(drift).flatMap(([setting, value]) => (value ? `${setting}: ${value}` : []));
    facts[`pve/${100 + at}.conf`] = `${[...kept, ...changed].join('\n').replaceAll('vm-100-', `vm-${100 + at}-`)}\n`;
  });
  const text = JSON.stringify({ ...state, outputs: {}, resources: [...resources.values()] }, null, 2);
  const hasModule = Object.keys(files).some((name) => name.startsWith('vm/'));
  return scratchFolder({
    'versions.tf': VERSIONS,
    ...(hasModule && { 'vm/versions.tf': VERSIONS }),
    'terraform.tfstate': text,
    ...facts,
    ...files,
  });
}

/** Gives the files as they are afterwards, and has checked that state and HCL agree: a second run changes nothing. */
async function upgraded(
  files: Record<string, string>,
  guests: Record<string, Drift>,
  settings: (dir: string) => object = () => ({}),
) {
  const dir = estate(files, guests);
  const result = await migrateFolder(dir, settings(dir));
  expect(result.blocked).toEqual([]);
  result.write();
  expect(await migrateFolder(dir, settings(dir))).toMatchObject({ files: {}, states: [], blocked: [] });
  return { ...result, files: { ...files, ...result.files } };
}

const A_AND_B = { 'vm["a"]': MORE, 'vm["b"]': {} };
const EACH = 'for_each = local.vms; memory = ';
const locals = (lines: string) => `locals {\n  ${lines.replaceAll('; ', '\n  ')}\n}\n`;

describe('a value that was changed in Proxmox', () => {
  test.each([
    [
      'each.value.memory',
      '{ a = { memory = 4096 }, b = { memory = 4096 } }',
      '{ a = { memory = 8192 }, b = { memory = 4096 } }',
    ],
    ['each.value', '{ a = "4096", b = "4096" }', '{ a = "8192", b = "4096" }'],
    ['each.value.gb * 1024', '{ a = { gb = 4 }, b = { gb = 4 } }', '{ a = { gb = 8 }, b = { gb = 4 } }'],
    ['try(each.value.memory, 4096)', '{ a = {}, b = {} }', '{ a = { memory = 8192 }, b = {} }'],
    ['lookup(each.value, "memory", 4096)', '{ a = { n = 1 }, b = {} }', '{ a = { n = 1, memory = 8192 }, b = {} }'],
    [
      'coalesce(each.value.m, 4096)',
      '{ a = { m = null }, b = { m = null } }',
      '{ a = { m = 8192 }, b = { m = null } }',
    ],
    [
      'each.value.m == null ? 4096 : each.value.m',
      '{ a = { m = null }, b = { m = null } }',
      '{ a = { m = 8192 }, b = { m = null } }',
    ],
    ['merge({ m = 4096 }, each.value).m', '{ a = {}, b = {} }', '{ a = { m = 8192 }, b = {} }'],
    [
      'each.value.big ? 8192 : 4096',
      '{ a = { big = false }, b = { big = false } }',
      '{ a = { big = true }, b = { big = false } }',
    ],
    [
      'each.value.m',
      '{ for vm in flatten([[{ n = "b", m = 4096 }], [{ n = "a", m = 4096 }]]) : vm.n => vm }',
      '{ for vm in flatten([[{ n = "b", m = 4096 }], [{ n = "a", m = 8192 }]]) : vm.n => vm }',
    ],
    [
      'each.value.m',
      '{ for n, vm in { a = {}, b = {} } : n => merge({ m = 4096 }, vm) }',
      '{ for n, vm in { a = { m = 8192 }, b = {} } : n => merge({ m = 4096 }, vm) }',
    ],
  ])('goes through %s into %s', async (memory, before, after) => {
    const { files, attributes } = await upgraded(
      { 'vms.tf': locals(`vms = ${before}`), 'main.tf': vm(EACH + memory) },
      A_AND_B,
    );
    expect(files['vms.tf']).toBe(locals(`vms = ${after}`));
    expect(squeezed(files['main.tf'])).toContain(`memory = ${memory} balloon = ${memory} `);
    expect(attributes.map((values) => values.memory)).toEqual([8192, 4096]);
  });

  test('goes through a template into its one input', async () => {
    const main = `variable "gb" {}\nvariable "ip" {}\n${vm(`ipconfig0 = "ip=\${var.ip}/24,gw=192.0.2.1"; ${disk('"${var.gb}G"')}`)}`;
    const drift = { scsi0: 'local-lvm:vm-100-disk-0,size=40G', ipconfig0: 'ip=192.0.2.9/24,gw=192.0.2.1' };
    const { files, noted } = await upgraded(
      { 'main.tf': main, 'terraform.tfvars': 'gb = 32 # grown\r\nip = "192.0.2.21"\r\n' },
      { vm: drift },
    );
    expect(files['terraform.tfvars']).toBe('gb = 40 # grown\r\nip = "192.0.2.9"\r\n');
    expect(noted).toMatch(/written at .*terraform\.tfvars:2/);
  });

  const MEMORY = `variable "memory" { default = 4096 }\n${vm('memory = var.memory')}`;
  test.each([
    ['a.auto.tfvars.json', '{\n\t"memory": 4096\n}\n', '{\n\t"memory": 8192\n}\n'],
    ['prod.tfvars', 'memory = 4096\n', 'memory = 8192\n'],
    ['prod.tfvars', 'other = 1\n', 'other  = 1\nmemory = 8192\n'],
    ['prod.tfvars.json', '{ "other": 1 }', '{ "other": 1, "memory": 8192 }'],
  ])('goes into %s, which says %j', async (name, before, after) => {
    const settings = (dir: string) => (name.startsWith('prod') ? { varFile: [join(dir, name)] } : {});
    const { files } = await upgraded({ 'main.tf': MEMORY, [name]: before }, { vm: MORE }, settings);
    expect([files[name], files['main.tf'].split('\n')[0]]).toEqual([after, MEMORY.split('\n')[0]]);
  });

  test('stops with the value to write, where it comes from --var', async () => {
    const dir = estate({ 'main.tf': MEMORY }, { vm: MORE });
    const { blockers } = await migrateFolder(dir, { var: ['memory=4096'] });
    expect(blockers).toMatchObject([{ help: expect.stringMatching(/from --var.* Set memory to 8192/) }]);
    expect((await migrateFolder(dir, { var: ['memory=8192'] })).blockers).toEqual([]);
  });

  const FROM_YAML = vm('for_each = yamldecode(file("vms.yaml")); memory = try(each.value.memory, 4096)');
  test.each([
    ['a:\n  memory: 4096 # MiB\nb:\n  memory: 4096\n', 'a:\n  memory: 8192 # MiB\nb:\n  memory: 4096\n'],
    ['a:\r\n  role: x # y\r\nb: {}\r\n', 'a:\r\n  role: x # y\r\n  memory: 8192\r\nb: {}\r\n'],
    ['a:\n  roles:\n    - x\nb: {}\n', 'a:\n  roles:\n    - x\n  memory: 8192\nb: {}\n'],
  ])('goes into the YAML %j', async (before, after) => {
    const { files } = await upgraded({ 'main.tf': FROM_YAML, 'vms.yaml': before }, A_AND_B);
    expect(files['vms.yaml']).toBe(after);
  });

  test('stops with file, line and value at YAML that it cannot edit exactly', async () => {
    const files = { 'main.tf': FROM_YAML, 'vms.yaml': 'b: &usual\n  memory: 4096\na: *usual\n' };
    const { blockers } = await migrateFolder(estate(files, A_AND_B));
    expect(blockers[0]?.help).toMatch(/vms\.yaml:3.* Set a\.memory to 8192/);
  });

  test('gives an entry that relies on an optional() default its own key, lined up', async () => {
    const type = 'variable "vms" {\n  type = map(object({ n = number, memory = optional(number, 4096) }))\n}\n';
    const entries = (a: string) => `vms = {\n  a = {\n${a}  }\n  b = { n = 2 }\n}\n`;
    const { files } = await upgraded(
      {
        'type.tf': type,
        'terraform.tfvars': entries('    n = 1\n'),
        'main.tf': vm('for_each = var.vms; memory = each.value.memory'),
      },
      A_AND_B,
    );
    expect([files['terraform.tfvars'], files['type.tf']]).toEqual([
      entries('    n      = 1\n    memory = 8192\n'),
      type,
    ]);
  });

  test.each([
    ['another resource', 'resource "terraform_data" "x" {\n  input = local.memory\n}\n'],
    ['a value that is not known', 'resource "terraform_data" "x" {\n  input = "${timestamp()} ${local.memory}"\n}\n'],
    ['a local that is not known', 'locals {\n  x = { a = "${timestamp()} ${local.memory}" }\n}\n'],
    ['a count', 'resource "terraform_data" "x" {\n  count = local.memory / 4096\n}\n'],
  ])('leaves a value that %s also reads', async (_, other) => {
    const shared = locals('memory = 4096') + other;
    const { files } = await upgraded({ 'shared.tf': shared, 'main.tf': vm('memory = local.memory') }, { vm: MORE });
    expect(files['shared.tf']).toBe(shared);
    expect(squeezed(files['main.tf'])).toContain('memory = 8192 # as in Proxmox; was local.memory');
  });

  test('changes a shared value once all that read it agree, and moves an output of it in state', async () => {
    const shared = `${locals('memory = 4096')}output "memory" {\n  value = local.memory\n}\n`;
    const main = vm('count = 2; memory = local.memory; balloon = local.memory');
    const { files, state } = await upgraded({ 'shared.tf': shared, 'main.tf': main }, { 'vm[0]': MORE, 'vm[1]': MORE });
    expect([files['shared.tf'], state.outputs.memory.value]).toEqual([shared.replace('4096', '8192'), 8192]);
  });

  test('is not written where a validation would refuse it', async () => {
    const variable = 'variable "m" {\n  default = 4096\n  validation {\n    condition = var.m < 5000\n  }\n}\n';
    const { files } = await upgraded({ 'm.tf': variable, 'main.tf': vm('memory = var.m') }, { vm: MORE });
    expect(files['m.tf']).toBe(variable);
  });

  test('is not written into a sensitive input', async () => {
    const main = `variable "user" { sensitive = true }\n${vm('ciuser = var.user')}`;
    const result = await migrateFolder(estate({ 'main.tf': main, 'terraform.tfvars': 'user = "bob"\n' }, { vm: {} }));
    expect([result.blockers[0]?.help, result.files['terraform.tfvars']]).toEqual([
      expect.stringContaining('sensitive'),
      undefined,
    ]);
  });

  test('the preview of a data file shows no secret', () => {
    expect(maskSecrets('vms.yaml', 'a:\n  password: hunter2\n  memory: 1\n', new Masker({}))).toMatch(
      /password: \(sensitive value\)\n {2}memory: 1/,
    );
  });
});

describe('a module', () => {
  const TWO_CALLS = { 'module.a.vm': MORE, 'module.b.vm': {} };
  const EACH_CALL = { 'module.m["a"].vm': MORE, 'module.m["b"].vm': {} };
  const EACH_GUEST = { 'module.m.vm["a"]': MORE, 'module.m.vm["b"]': {} };
  const WITH_DEFAULT = `variable "memory" { default = 4096 }\n${vm('memory = var.memory')}`;
  const TYPED = 'variable "vms" { type = map(object({ n = number })) }\n';
  const VMS = 'vms = { a = { n = 1 }, b = { n = 2 } }';

  test.each([
    [
      'keeps its default',
      call('a') + call('b'),
      WITH_DEFAULT,
      TWO_CALLS,
      'module "a" { source = "./vm" memory = 8192 } module "b" { source = "./vm" }',
      'default = 4096 }',
    ],
    [
      'gets a shared local replaced for one caller',
      locals('m = 4096') + call('a', 'memory = local.m') + call('b', 'memory = local.m'),
      WITH_DEFAULT,
      TWO_CALLS,
      'm = 4096 } module "a" { source = "./vm" memory = 8192 } module "b" { source = "./vm" memory = local.m }',
      'memory = var.memory ',
    ],
    [
      'that is called with for_each reads a new key',
      call('m', 'for_each = { a = {}, b = {} }'),
      WITH_DEFAULT,
      EACH_CALL,
      'for_each = { a = { memory = 8192 }, b = {} } memory = try(each.value.memory, 4096)',
      'memory = var.memory ',
    ],
    [
      'that is called with a set has its guest named at the call',
      call('m', 'for_each = toset(["a", "b"])'),
      WITH_DEFAULT,
      EACH_CALL,
      'memory = each.key == "a" ? 8192 : 4096',
      'memory = var.memory ',
    ],
    [
      'gets a variable for a literal',
      call('a') + call('b'),
      vm('memory = 4096'),
      TWO_CALLS,
      'memory = 8192 } module "b" { source = "./vm" }',
      'memory = var.memory ',
    ],
    [
      'gets an optional key for a literal',
      call('m', VMS),
      TYPED + vm('for_each = var.vms; memory = 4096'),
      EACH_GUEST,
      'a = { n = 1, memory = 8192 }, b = { n = 2 }',
      'object({ n = number, memory = optional(number, 4096) })',
    ],
    [
      'gets an optional key beside an input that its guests share',
      call('m', `${VMS}; memory = 4096`),
      `${TYPED}variable "memory" {}\n${vm('for_each = var.vms; memory = var.memory')}`,
      EACH_GUEST,
      'a = { n = 1, memory = 8192 }, b = { n = 2 } } memory = 4096',
      'memory = coalesce(each.value.memory, var.memory)',
    ],
    [
      'whose guests are only names gets a map',
      call('m'),
      vm('for_each = toset(["a", "b"]); memory = 4096'),
      EACH_GUEST,
      'memory_overrides = { a = 8192 }',
      'memory = lookup(var.memory_overrides, each.key, 4096)',
    ],
    [
      'keeps an input that has no way back',
      call('a', 'm = 64'),
      `variable "m" {}\n${vm('memory = var.m * var.m')}`,
      { 'module.a.vm': MORE },
      'm = 64 memory = 8192',
      'memory = coalesce(var.memory, var.m * var.m)',
    ],
  ])('%s', async (_, root, module, guests, atCaller, inModule) => {
    const { files } = await upgraded({ 'main.tf': root, 'vm/main.tf': module }, guests);
    expect(squeezed(files['main.tf'])).toContain(atCaller);
    expect(squeezed(files['vm/main.tf'])).toContain(inModule);
    expect(files['vm/main.tf']).not.toMatch(/8192|each\.key ==/);
  });

  test('hands a new input on through the module that calls it', async () => {
    const outer = (name: string) => call(name).replace('./vm', './outer');
    const { files } = await upgraded(
      {
        'main.tf': outer('a') + outer('b'),
        'outer/main.tf': call('m').replace('./vm', '../vm'),
        'vm/main.tf': vm('memory = 4096'),
      },
      { 'module.a.module.m.vm': MORE, 'module.b.module.m.vm': {} },
    );
    expect(squeezed(files['outer/main.tf'])).toContain(
      'variable "memory" { type = number default = 4096 } module "m" { source = "../vm" memory = var.memory }',
    );
    expect(files['main.tf'].match(/memory = 8192/g)).toHaveLength(1);
  });

  test.each([
    ['a value', vm('memory = 4096'), TWO_CALLS],
    ['a map', vm('for_each = toset(["a", "b"]); memory = 4096'), { 'module.a.vm["a"]': MORE, 'module.a.vm["b"]': {} }],
    ['a device', vm('memory = 4096'), { 'module.a.vm': { serial1: 'socket' }, 'module.b.vm': {} }],
  ])('that got its input for %s in an earlier run has it set by the next', async (_, module, guests) => {
    const root = call('a') + ('module.b.vm' in guests ? call('b') : '');
    const first = await upgraded({ 'main.tf': root, 'vm/main.tf': module }, guests);
    const released = Object.fromEntries(Object.entries(first.files).filter(([name]) => name.startsWith('vm/')));
    const second = await upgraded({ ...released, 'main.tf': root }, guests);
    expect(first.files['main.tf']).not.toBe(root);
    expect([second.files, second.attributes]).toEqual([first.files, first.attributes]);
  });

  describe('that moves to bpg', () => {
    const SIZED = `variable "size" {\n  type    = string\n  default = "8G"\n}\n${vm(disk('var.size'))}`;
    const toBpg = async (files: Record<string, string>, guests: Record<string, Drift> = { 'module.a.vm': {} }) =>
      (await upgraded(files, guests, () => ({ to: 'bpg' }))).files;

    test('has an input converted with its type and default, also for a call that has no guest', async () => {
      const root = call('a', 'size = "32G"') + call('b', 'count = 0; size = "1T"');
      const files = await toBpg({ 'main.tf': root, 'vm/main.tf': SIZED });
      expect(files['main.tf']).toBe(root.replace('"32G"', '32').replace('"1T"', '1024'));
      expect(squeezed(files['vm/main.tf'])).toMatch(/type = number default = 8 }.* size = var\.size /);
    });

    test.each([
      ['an output', 'output "size" {\n  value = var.size\n}\n', '"32G"'],
      [
        'a block that has no instance',
        'resource "terraform_data" "x" {\n  count = 0\n  input = var.size\n}\n',
        '"32G"',
      ],
      ['a root variable', '', 'var.size'],
    ])('has it wrapped in a local if %s needs the old form', async (_, other, size) => {
      const root = `variable "size" { default = "32G" }\n${call('a', `size = ${size}`)}`;
      const files = await toBpg({ 'main.tf': root, 'vm/main.tf': SIZED + other });
      expect(files['main.tf']).toBe(root);
      expect(squeezed(files['vm/main.tf'])).toMatch(
        /default = "8G".*locals \{ (\w+) = .*var\.size.* size = local\.\1 /,
      );
    });

    test('keeps the old form for an example that calls it', async () => {
      const root = call('a', 'size = "32G"');
      const files = await toBpg({
        'main.tf': root,
        'vm/main.tf': SIZED,
        'example/main.tf': root.replace('./vm', '../vm'),
      });
      expect([files['main.tf'], files['vm/main.tf']]).toEqual([root, expect.stringMatching(/size += local\./)]);
    });

    test('has drift written through that local, in the old form', async () => {
      const main = `variable "size" {}\n${vm(disk('var.size'))}`;
      const files = await toBpg(
        { 'main.tf': main, 'terraform.tfvars': 'size = "32G"\n' },
        { vm: { scsi0: 'local-lvm:vm-100-disk-0,size=40G' } },
      );
      expect(files['terraform.tfvars']).toBe('size = "40G"\n');
    });
  });
});

unitTest.each([
  ['its own file', '', 'inputs = { memory = 2048 }', 'inputs = { memory = 4096 }'],
  ['an included file', 'inputs = { memory = 2048 }\n', 'inputs = {}', 'inputs = { memory = 4096 }'],
])('a Terragrunt unit gets its own value for an input in %s', async (_, included, before, after) => {
  const root = LOCAL_STATE + included;
  const top = repository({
    'live/root.hcl': root,
    'live/prod/terragrunt.hcl': unitFile(before),
    'live/new/terragrunt.hcl': unitFile(before),
  });
  const options = { to: 'telmate', guestConfigs: GUEST_CONFIGS, verify: false, write: true };
  expect((await upgrade({ ...options, dirs: [join(top, 'live')] })).blockers).toEqual([]);
  const texts = ['root.hcl', 'prod/terragrunt.hcl', 'new/terragrunt.hcl'].map((name) => textAt(top, 'live', name));
  expect(texts).toEqual([root, unitFile(after), unitFile(before)]);
  expect(textAt(top, 'modules/vm/main.tf')).toMatch(/memory += var\.memory\n/);
});

test('an unset cloud-init storage falls back on the drive that the clone has, in one block', async () => {
  const main = `variable "seed" { default = null }\n${vm('cloudinit_cdrom_storage = var.seed')}`;
  const { files } = await upgraded({ 'main.tf': main }, { vm: {} });
  expect(squeezed(files['main.tf'])).toContain(
    'ide { ide2 { cloudinit { storage = coalesce(var.seed, "local-lvm") } } }',
  );
});

test('an empty block says why it is there', async () => {
  const { files } = await upgraded({ 'main.tf': vm('memory = 4096') }, { vm: {} });
  expect(files['main.tf']).toContain('startup_shutdown {} # without this block, every plan shows a change\n');
});
