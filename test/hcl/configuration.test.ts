import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { loadConfiguration } from '../../src/hcl/configuration.ts';
import { evaluate } from '../../src/hcl/evaluate.ts';
import { blockValue, expandBlock, locatePath } from '../../src/hcl/expand.ts';
import { parseExpression } from '../../src/hcl/parse.ts';
import { ignoredPaths, requiredProviders } from '../../src/hcl/settings.ts';
import { UNKNOWN } from '../../src/hcl/value.ts';
import { formatAddress, parseAddress } from '../../src/hcl/address.ts';
import { scratchFolder } from '../support/folders.ts';

const load = (files, options = {}) => loadConfiguration(scratchFolder(files), { env: {}, ...options });
const valuesOf = ({ block, scope }) => blockValue(expandBlock(block, scope));
const valueOf = ({ scope }, text) => evaluate(parseExpression(text), scope);

it('evaluates a function that needs a library, though no .tf file names it', async () => {
  const configuration = await load({
    'main.tf': '',
    'name.tpl': '${regex("[0-9]+", "vm42")} ${yamldecode("a: b").a} ${md5("")}',
  });
  expect(valueOf(configuration, 'templatefile("name.tpl", {})')).toBe('42 b d41d8cd98f00b204e9800998ecf8427e');
});

describe('instances', () => {
  const files = {
    'main.tf': `
      variable "unset" {}
      module "pool" {
        source   = "./pool"
        for_each = { a = 2, b = 0 }
        size     = each.value
      }
      resource "vm" "some" {
        for_each = var.unset
        name     = each.key
        memory   = each.value
      }
      resource "vm" "off" {
        lifecycle { enabled = false }
      }`,
    'pool/main.tf': 'variable "size" {}\nresource "vm" "node" {\ncount = var.size\nname = "n${count.index}"\n}',
  };

  it('lists each one, and one for a set that is unknown', async () => {
    const instances = (await load(files)).instances();
    expect(instances.map((each) => [formatAddress(each.address), each.presence, valuesOf(each).name])).toEqual([
      ['vm.some', 'unknown', UNKNOWN],
      ['module.pool["a"].vm.node[0]', 'present', 'n0'],
      ['module.pool["a"].vm.node[1]', 'present', 'n1'],
    ]);
  });

  it.each([
    ['module.pool["a"].vm.node[1]', 'present', { name: 'n1' }],
    ['module.pool["b"].vm.node[0]', 'absent', { name: 'n0' }],
    ['module.pool["c"].vm.node[0]', 'absent', { name: 'n0' }],
    ['vm.some["x"]', 'unknown', { name: 'x', memory: UNKNOWN }],
  ])('finds %s', async (address, presence, values) => {
    const instance = (await load(files)).find(parseAddress(address));
    expect([instance.presence, valuesOf(instance)]).toEqual([presence, values]);
  });

  it('finds nothing where there is no block', async () => {
    expect((await load(files)).find(parseAddress('module.gone.vm.node'))).toBeUndefined();
  });

  it('works out what instances share only once', async () => {
    const configuration = await load({
      'main.tf': 'resource "vm" "a" {\ncount = 2\nall = range(9)\nown = [count.index]\n}',
    });
    const [first, second] = configuration.instances().map(valuesOf);
    expect(first.all).toBe(second.all);
    expect([first.own, second.own]).toEqual([[0], [1]]);
  });
});

describe('variables', () => {
  it('takes each from the last source that sets it', async () => {
    const sources = ['default', 'env', 'tfvars', 'json', 'auto', 'plan', 'file', 'var'];
    const from = (source) => sources.slice(sources.indexOf(source));
    const object = (source, prefix = '') => Object.fromEntries(from(source).map((name) => [prefix + name, source]));
    const hcl = (source) =>
      from(source)
        .map((name) => `${name} = "${source}"\n`)
        .join('');
    const folder = scratchFolder({
      'main.tf': sources.map((name) => `variable "${name}" { default = "default" }\n`).join(''),
      'terraform.tfvars': hcl('tfvars'),
      'terraform.tfvars.json': JSON.stringify(object('json')),
      'a.auto.tfvars': hcl('auto'),
      'named.tfvars': hcl('file'),
    });
    const configuration = await loadConfiguration(folder, {
      env: object('env', 'TF_VAR_'),
      variables: object('plan'),
      varFiles: [join(folder, 'named.tfvars')],
      vars: ['var=var'],
    });
    expect(sources.map((name) => valueOf(configuration, `var.${name}`))).toEqual(sources);
  });

  it('reads --var as HCL only for a collection', async () => {
    const files = { 'main.tf': 'variable "a" {}\nvariable "b" { type = list(number) }' };
    expect(valueOf(await load(files, { vars: ['a=[x=1]', 'b=["1"]'] }), '[var.a, var.b]')).toEqual(['[x=1]', [1]]);
    await expect(load(files, { vars: ['b=[secret'] })).rejects.toThrow(/^The value given for the variable b is not/);
    await expect(load(files, { vars: ['secret'] })).rejects.toThrow('Write each --var as NAME=VALUE.');
  });

  it('does not trust a default that an encrypted file may override', async () => {
    const configuration = await load({ 'main.tf': 'variable "a" { default = 1 }', 'terraform.tfvars': '\0GITCRYPT\0' });
    expect([valueOf(configuration, 'var.a'), configuration.encryptedVarFiles.length]).toEqual([UNKNOWN, 1]);
  });

  it('knows the selected workspace', async () => {
    const files = { 'main.tf': '', '.terraform/environment': 'prod' };
    expect(valueOf(await load(files), 'terraform.workspace')).toBe('prod');
    expect(valueOf(await load(files, { env: { TF_WORKSPACE: 'test' } }), 'terraform.workspace')).toBe('test');
  });
});

describe('files', () => {
  it('merges an override, and locates each argument in its own file', async () => {
    const [instance] = (
      await load({
        'a_override.tf': 'resource "vm" "a" {\nmemory = 2\ndisk { size = 3 }\nlifecycle { prevent_destroy = true }\n}',
        'main.tf': `resource "vm" "a" {\nname = "a"\nmemory = 1\ndisk {}\ndisk {}\nlifecycle { ignore_changes = [name] }\n}`,
      })
    ).instances();
    expect(valuesOf(instance)).toEqual({ name: 'a', memory: 2, disk: [{ size: 3 }] });
    expect(ignoredPaths(instance.block).map(({ path }) => path)).toEqual([['name']]);
    const fileAt = (...path) =>
      relative(instance.module.dir, locatePath(instance, expandBlock(instance.block, instance.scope), path).file);
    expect([fileAt('name'), fileAt('disk', 0, 'size')]).toEqual(['main.tf', 'a_override.tf']);
  });

  it('lets a .tofu file hide its .tf twin in either syntax, and skips hidden files', async () => {
    const configuration = await load({
      'a.tf': 'locals { a = 1 }',
      'a.tofu': 'locals { a = 2 }',
      '.#a.tf': '{',
      'b.tf.json': '{ "locals": { "b": 1 } }',
      'b.tofu.json': '{ "locals": { "b": 3 } }',
    });
    expect(valueOf(configuration, '[local.a, local.b]')).toEqual([2, 3]);
    expect(configuration.root.hiddenFiles).toEqual([/a.tf$/, /b.tf.json$/].map((name) => expect.stringMatching(name)));
  });

  it('prefers the overlay to the disk', async () => {
    const folder = scratchFolder({ 'a.tf': 'locals { a = 1 }', 'b.tf': 'locals { b = 1 }' });
    const overlay = new Map([[join(folder, 'a.tf'), 'locals { a = 2 }']]);
    const values = async (options) => valueOf(await loadConfiguration(folder, options), '[local.a, local.b]');
    expect(await values({ overlay })).toEqual([2, 1]);
    expect(await values({ overlay, overlayOnly: true })).toEqual([2, UNKNOWN]);
  });

  it('follows downloaded modules, and lists the calls that it cannot follow', async () => {
    const { modules, unresolvedCalls } = await load({
      'main.tf': 'module "got" { source = "a/b/c" }\nmodule "not" { source = "d/e/f" }',
      '.terraform/modules/modules.json': JSON.stringify({ Modules: [{ Key: 'got', Dir: '.terraform/modules/got' }] }),
      '.terraform/modules/got/main.tf': 'module "inner" { source = "./inner" }',
      '.terraform/modules/got/inner/main.tf': '',
    });
    expect(modules.map(({ remote }) => remote)).toEqual([false, true, true]);
    expect(unresolvedCalls).toMatchObject([{ names: ['not'], source: 'd/e/f' }]);
  });

  it.each([
    ['a BOM', (text) => `\ufeff${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('reads a file with %s', async (_, save) => {
    expect(valueOf(await load({ 'é a.tf': save('locals {\n  a = "é"\n}\n') }), 'local.a')).toBe('é');
  });

  it.each([
    [{ 'main.tf': 'locals {\n  a =\n}\n' }, /main.tf:2:6: Invalid expression/],
    [{ 'a.tf': 'variable "v" {}', 'b.tf': '\nvariable "v" {}' }, /b.tf:2: variable v is declared twice/],
    [{ 'main.tf': 'module "again" { source = "./" }' }, /calls itself/],
    [
      { 'main.tf': '', 'terraform.tfvars.json': '{"secret' },
      /terraform.tfvars.json is not a JSON object of variables.$/,
    ],
  ])('refuses what Terraform refuses (%#)', (files, message) => expect(load(files)).rejects.toThrow(message));
});

describe('expandBlock', () => {
  const hcl = `variable "unset" {}
resource "vm" "a" {
  depends_on = []
  disk { size = 1 }
  dynamic "disk" {
    for_each = { b = [2], a = [] }
    iterator = it
    content {
      name = it.key
      dynamic "speed" {
        for_each = it.value
        content { read = "\${it.key}\${speed.value}" }
      }
    }
  }
  dynamic "network" {
    for_each = var.unset
    content { model = "virtio" }
  }
}`;

  it('expands dynamic blocks in order, and marks those of unknown number', async () => {
    const [instance] = (await load({ 'main.tf': hcl })).instances();
    expect(valuesOf(instance)).toEqual({
      disk: [{ size: 1 }, { name: 'a', speed: [] }, { name: 'b', speed: [{ read: 'b2' }] }],
      network: UNKNOWN,
    });
  });

  it.each([
    [['disk', 0, 'size'], 4],
    [['disk', 1], 5],
    [['disk', 2, 'speed', 0, 'read'], 12],
    [['disk', 2, 'unwritten'], 5],
    [['network', 3, 'model'], 18],
    [['disk', 3], 2],
  ])('locates %j', async (path, line) => {
    const [instance] = (await load({ 'main.tf': hcl })).instances();
    expect(locatePath(instance, expandBlock(instance.block, instance.scope), path).line).toBe(line);
  });
});

describe('settings', () => {
  it.each([
    [
      '[disk[0].size, tags["a"], network.0.mac]',
      [
        ['disk', 0, 'size'],
        ['tags', 'a'],
        ['network', 0, 'mac'],
      ],
    ],
    ['["disk.0.size"]', [['disk', 0, 'size']]],
    ['all', [[]]],
  ])('reads ignore_changes = %s', async (list, paths) => {
    const [{ block }] = (
      await load({ 'a.tf': `resource "vm" "a" {\nlifecycle { ignore_changes = ${list} }\n}` })
    ).instances();
    expect(ignoredPaths(block).map(({ path }) => path)).toEqual(paths);
  });

  it('reads required providers in both forms', async () => {
    const { root } = await load({
      'a.tf': `terraform {\nrequired_providers {\nold = "~> 1"\npve = { source = "bpg/proxmox", configuration_aliases = [pve.b] }\n}\n}`,
    });
    expect(requiredProviders(root)).toMatchObject([
      { name: 'old', constraint: '~> 1' },
      { name: 'pve', source: 'bpg/proxmox' },
    ]);
  });
});
