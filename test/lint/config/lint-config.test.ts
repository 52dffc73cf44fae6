import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { lintConfig } from '../../../src/lint/config/lint-config.ts';
import { lintHcl } from '../../support/configs.ts';
import { scratchFolder } from '../../support/folders.ts';

const pin = (version = '0.111.1') =>
  `terraform {\nrequired_providers {\nproxmox = { source = "bpg/proxmox", version = "${version}" }\n}\n}\n`;
const vm = (body) => `resource "proxmox_virtual_environment_vm" "vm" {\nnode_name = "pve"\n${body}\n}\n`;
const call = (name, source, body = '') => `module "${name}" {\nsource = "${source}"\n${body}\n}\n`;
const SOURCE = 'terraform {\nrequired_providers {\nproxmox = { source = "bpg/proxmox" }\n}\n}\n';
/** A module whose one finding depends on its input. */
const MODULE = `${SOURCE}variable "id" {}\n${vm('vm_id = var.id')}`;
const BAD = 'id = "web"';

async function lint(files, paths = ['.'], options = {}) {
  const folder = scratchFolder({ '.git/HEAD': '', ...files });
  const result = await lintConfig(
    paths.map((path) => join(folder, path)),
    { env: {}, ...options },
  );
  const found = result.report.findings.map(({ address, location }) => `${relative(folder, location.file)} ${address}`);
  return { ...result, found };
}

describe('which modules are linted', () => {
  const estate = {
    'envs/prod/main.tf': pin() + call('web', '../../modules/vm', BAD) + vm('vm_id = "own"'),
    'modules/vm/main.tf': MODULE,
    'modules/vm/outputs.tf': '',
  };
  const inChild = 'modules/vm/main.tf module.web.proxmox_virtual_environment_vm.vm';
  const inRoot = 'envs/prod/main.tf proxmox_virtual_environment_vm.vm';

  it.each([
    [['.'], [inRoot, inChild]],
    [['envs/prod/main.tf'], [inRoot, inChild]],
    [
      ['envs/prod/main.tf', 'modules/vm/main.tf', 'modules'],
      [inRoot, inChild],
    ],
    [['modules/vm/outputs.tf'], [inChild]],
    [['modules'], [inChild]],
  ])('%j', async (paths, found) => expect((await lint(estate, paths)).found).toEqual(found));

  it('finds a caller two calls up', async () => {
    const files = { 'main.tf': pin() + call('a', './a'), 'a/main.tf': call('b', './b', BAD), 'a/b/main.tf': MODULE };
    expect((await lint(files, ['a/b/main.tf'])).found).toEqual([
      'a/b/main.tf module.a.module.b.proxmox_virtual_environment_vm.vm',
    ]);
  });

  it('is not stopped by a broken folder that it was not asked about', async () => {
    const files = { ...estate, 'broken/main.tf': `${call('a', '../modules/vm')}}` };
    expect((await lint(files, ['modules'])).found).toEqual([inChild]);
    await expect(lint(files)).rejects.toThrow(/broken.main.tf:5:1: /);
  });

  it('skips hidden folders', async () => {
    expect((await lint({ 'main.tf': '', '.terraform/modules/a/main.tf': '{' })).found).toEqual([]);
  });

  it('says what it could not check', async () => {
    const { notices } = await lint({
      'main.tf': pin() + call('far', 'a/b/c') + vm(''),
      'terraform.tfvars': '\0GITCRYPT',
      'terraform.tfstate': '{"encrypted_data": "", "encryption_version": "v0"}',
    });
    expect(notices).toEqual([/module.far/, /tfvars is encrypted/, /state of/].map((n) => expect.stringMatching(n)));
  });

  it.each([
    [{ 'notes.txt': '' }, '.', /no .tf or .tofu file/],
    [{ 'plan.json': '{}' }, 'plan.json', /use tfpx lint-plan/],
    [{}, 'gone.tf', /no such file or folder/],
    [{ 'main.tf.json': '{' }, '.', /main.tf.json:1:2: this is not valid JSON/],
    [{ 'a/main.tf': call('b', '../b'), 'b/main.tf': call('a', '../a') }, '.', /calls itself/],
  ])('gives no verdict on %j', (files, path, message) => expect(lint(files, [path])).rejects.toThrow(message));
});

describe('inputs', () => {
  it('is silent on a value that it does not know, and follows --var', async () => {
    const files = { 'main.tf': pin() + MODULE };
    expect((await lint(files)).found).toEqual([]);
    expect((await lint(files, ['.'], { vars: ['id=web'] })).found).toHaveLength(1);
  });

  it.each([
    ['one call with a count', call('a', './vm', `count = 3\n${BAD}`), 'module.a.'],
    ['two calls', call('a', './vm', BAD) + call('b', './vm', BAD), ''],
    ['one bad call of two', call('a', './vm', 'id = 1') + call('b', './vm', BAD), 'module.b.'],
  ])('reports a line once for %s', async (_, calls, prefix) => {
    const { found } = await lint({ 'main.tf': pin() + calls, 'vm/main.tf': MODULE });
    expect(found).toEqual([`vm/main.tf ${prefix}proxmox_virtual_environment_vm.vm`]);
  });

  it.each([
    'variable "a" {\nsensitive = true\ndefault = "Hunter22"\n}\nlocals { tag = var.a }',
    'variable "api_token" { default = "Hunter22" }\nlocals { tag = var.api_token }',
    'locals { tag = sensitive("Hunter22") }',
  ])('prints no secret: %j', async (secret) => {
    const { findings } = await lintHcl(`${secret}\n${vm('clone { vm_id = 1 }\ntags = [local.tag]')}`, 'bpg@0.111.1');
    expect(findings.map(({ rule }) => rule)).toContain('bpg/tags-spelling');
    expect(JSON.stringify(findings)).not.toMatch(/hunter22/i);
  });
});

describe('the release', () => {
  const newer = vm('purge_on_destroy = true');
  const lock = (version) => `provider "registry.terraform.io/bpg/proxmox" {\n  version = "${version}"\n}\n`;
  const named = (version) => ({ named: [{ source: 'bpg/proxmox', version }] });

  it('comes from --provider, then the lock file, then an exact constraint', async () => {
    const files = { 'main.tf': pin('0.68.1') + newer };
    const locked = { ...files, '.terraform.lock.hcl': lock('0.111.1') };
    expect((await lint(files)).found).toHaveLength(1);
    expect((await lint(locked)).found).toHaveLength(0);
    expect((await lint(locked, ['.'], named('0.82.0'))).found).toHaveLength(1);
  });

  it('is narrowed by the arguments where only a range is known', async () => {
    expect((await lint({ 'main.tf': pin('>= 0.46.0') + newer })).found).toEqual([]);
  });

  it('says how to name it where only a range is known', async () => {
    const { report } = await lint({ 'main.tf': pin('>= 0.46.0') + vm('vm_id = "web"') });
    expect(report.findings).toMatchObject([{ help: expect.stringContaining('--provider bpg/proxmox@VERSION') }]);
  });

  it('makes no fix for a release other than the one in use', async () => {
    const cdrom = vm('cdrom {\nenabled = true\nfile_id = "none"\n}');
    const fixesUnder = async (version) =>
      (await lint({ 'main.tf': pin(version) + cdrom }, ['.'], named('0.111.1'))).fixedFiles();
    expect(await fixesUnder('0.111.1')).toHaveLength(1);
    expect(await fixesUnder('0.68.1')).toEqual([]);
  });
});
