import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { describe, expect } from 'vitest';
import { lintConfig, migrateConfig, migrateState, restore, upgrade } from '../../src/api/index.ts';
import { scratchFolder } from '../support/folders.ts';
import { setEnv, terraform } from '../support/programs.ts';
import {
  filesIn,
  GUEST,
  GUEST_CONFIGS,
  LOCAL_STATE,
  recorded,
  repository,
  REQUIREMENT,
  terragrunt,
  textAt,
  unitFile,
  unitTest as test,
} from '../support/units.ts';

const OPTIONS = { to: 'telmate', guestConfigs: GUEST_CONFIGS, verify: false, write: true };
const run = (top: string, more = {}, dir = 'live/prod') => upgrade({ ...OPTIONS, dirs: [join(top, dir)], ...more });
const rulesOf = (remarks) => remarks.map(({ rule }) => rule);
const isOld = (state: string) => state.includes('guest_agent_ready_timeout');

describe('a unit', () => {
  test('with a source is previewed without a trace, written, and restored', async () => {
    const hook =
      'before_hook "all" {\n commands = ["init", "plan", "state", "init-from-module"]\n execute = ["touch", "${get_terragrunt_dir()}/ran"]\n}';
    const top = repository({ 'live/root.hcl': `${LOCAL_STATE}terraform {\n${hook}\n}\n` });
    const before = filesIn(top);
    const preview = await run(top, { write: false });
    expect(preview).toMatchObject({ status: 'ready', blockers: [] });
    expect(preview.next.slice(1)).toEqual(
      ['init -upgrade', 'plan'].map((args) => `terragrunt run --working-dir ${top}/live/prod -- ${args}`),
    );
    expect(preview.notes).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/hooks of .*: all/) }),
    );
    expect(filesIn(top)).toEqual(before);

    expect((await run(top)).files).toEqual([join(top, 'modules/vm/main.tf'), join(top, 'live/prod.tfstate')]);
    expect(textAt(top, 'modules/vm/main.tf')).toMatch(/memory += var\.memory\n/);
    expect(isOld(textAt(top, 'live/prod.tfstate'))).toBe(false);
    writeFileSync(join(top, 'live/prod/.terraform.lock.hcl'), '# after init -upgrade\n');
    expect(await restore({ dirs: [join(top, 'live/prod')] })).toMatchObject({ outcome: 'restored' });
    expect(filesIn(top)).toEqual(before);
  });

  test('with its own .tf files is migrated in two halves', async () => {
    const top = repository({
      'live/prod/main.tf': REQUIREMENT + GUEST,
      'live/prod/terragrunt.hcl': `${LOCAL_STATE}inputs = { memory = 4096 }\n`,
    });
    const dir = join(top, 'live/prod');
    expect((await migrateState({ ...OPTIONS, state: dir })).files).toEqual([`${dir}.tfstate`]);
    expect((await migrateConfig({ ...OPTIONS, dirs: [dir] })).files).toEqual([join(dir, 'main.tf')]);
    expect(await run(top)).toMatchObject({ status: 'unchanged' });
  });

  test("has its own files laid over the source's", async () => {
    const top = repository({
      'modules/vm/main.tf': GUEST,
      'modules/vm/versions.tf': REQUIREMENT,
      'live/prod/versions.tf': REQUIREMENT,
      'live/prod/extra.tf': 'output "cpu" { value = proxmox_vm_qemu.wiki.desc }\n',
    });
    await run(top);
    expect(textAt(top, 'live/prod/extra.tf')).toContain('wiki.description');
    expect(textAt(top, 'live/prod/versions.tf')).not.toContain('2.9.14');
    expect(textAt(top, 'modules/vm/versions.tf')).toBe(REQUIREMENT);
  });

  test("is told of Telmate's variables in its extra_arguments, without their values", async () => {
    const extra = 'extra_arguments "a" {\n commands = ["plan"]\n env_vars = { PM_PASS = "correct-horse" }\n}';
    const top = repository({ 'live/root.hcl': `${LOCAL_STATE}terraform {\n${extra}\n}\n` });
    const printed = JSON.stringify(await run(top, { to: 'bpg', write: false }));
    expect(printed).toContain('set PM_PASS, which only');
    expect(printed).not.toContain('correct-horse');
  });

  test('does not move to bpg without its state', async () => {
    const report = await migrateConfig({ ...OPTIONS, to: 'bpg', dirs: [join(repository(), 'live/prod')] });
    expect(rulesOf(report.blockers)).toEqual(['core/halves-apart']);
  });

  test('whose state is in the cache is blocked, until the state is moved as the blocker says', async () => {
    const top = repository({ 'live/root.hcl': '', 'modules/vm/main.tf': 'resource "terraform_data" "a" {}\n' });
    const dir = join(top, 'live/prod');
    rmSync(join(dir, '.terraform.lock.hcl'));
    await terragrunt(dir, 'apply', '-auto-approve');
    const [cached] = glob.sync('**/vm/terraform.tfstate', { cwd: dir, dot: true, absolute: true });
    const applied = textAt(cached);
    writeFileSync(cached, recorded('terraform.tfstate'));
    writeFileSync(join(top, 'modules/vm/main.tf'), REQUIREMENT + GUEST);
    expect((await run(top)).blockers).toMatchObject([
      { rule: 'core/cache', help: expect.stringContaining('-migrate-state') },
    ]);

    writeFileSync(cached, applied);
    writeFileSync(join(top, 'modules/vm/main.tf'), 'resource "terraform_data" "a" {}\n');
    writeFileSync(join(top, 'live/root.hcl'), LOCAL_STATE.replace('}.tfstate', '}/unit.tfstate'));
    await terragrunt(dir, 'init', '-migrate-state', '-force-copy');
    expect(JSON.parse(textAt(dir, 'unit.tfstate')).resources).toEqual(JSON.parse(applied).resources);
  });

  test('may keep its state beside terragrunt.hcl', async () => {
    const top = repository({ 'live/root.hcl': '' });
    renameSync(join(top, 'live/prod.tfstate'), join(top, 'live/prod/terraform.tfstate'));
    await run(top);
    expect(isOld(textAt(top, 'live/prod/terraform.tfstate'))).toBe(false);
  });

  test.each([
    ['TFPX_TERRAGRUNT', 'no-such-program', /terragrunt is not on PATH/],
    ['TG_SOURCE', '/elsewhere', /TG_SOURCE replaces the source/],
  ])('is refused if %s is %s', async (name, value, message) => {
    const top = repository();
    setEnv(name, value);
    await expect(run(top)).rejects.toThrow(message);
  });
});

describe('inputs', () => {
  const VAR_FILE =
    'terraform {\n extra_arguments "a" {\n commands = ["plan", "apply"]\n required_var_files = ["${get_parent_terragrunt_dir()}/all.tfvars"]\n }\n}\n';

  test.each([
    [
      'the unit',
      { 'live/prod/terragrunt.hcl': unitFile('inputs = {\n  memory = 2048 # MB\n}') },
      'live/prod/terragrunt.hcl',
    ],
    [
      'a local',
      { 'live/prod/terragrunt.hcl': unitFile('locals {\n  mb = 2048\n}\ninputs = merge({}, { memory = local.mb })') },
      'live/prod/terragrunt.hcl',
    ],
    [
      'an include',
      { 'live/prod/terragrunt.hcl': unitFile(''), 'live/root.hcl': `${LOCAL_STATE}inputs = { memory = 2048 }\n` },
      'live/root.hcl',
    ],
    ["the unit's tfvars", { 'live/prod/terraform.tfvars': 'memory = 2048\n' }, 'live/prod/terraform.tfvars'],
    [
      'a file of extra_arguments',
      { 'live/root.hcl': LOCAL_STATE + VAR_FILE, 'live/all.tfvars': 'memory = 2048\n' },
      'live/all.tfvars',
    ],
  ])('drift is changed where it is written: in %s', async (_, files, path) => {
    const top = repository(files);
    expect(await run(top)).toMatchObject({ status: 'written' });
    expect(textAt(top, path)).toBe(files[path].replace('2048', '4096'));
    expect(textAt(top, 'modules/vm/main.tf')).toMatch(/memory += var\.memory\n/);
  });

  test("drift in the unit's copy of a file that the source reads blocks, and names that copy", async () => {
    const module = GUEST.replace('var.memory', 'yamldecode(file("${path.module}/vm.yaml")).memory');
    const files = { 'modules/vm/vm.yaml': 'memory: 512\n', 'live/prod/vm.yaml': 'memory: 2048\n' };
    const top = repository({ 'modules/vm/main.tf': REQUIREMENT + module, ...files });
    expect((await run(top)).blockers).toMatchObject([{ help: expect.stringContaining('live/prod/vm.yaml:1') }]);
  });

  const dependent = (mocks: string) => ({
    'live/sizes/terragrunt.hcl': 'include "root" { path = find_in_parent_folders("root.hcl") }\n',
    'live/sizes/main.tf': 'output "memory" { value = 4096 }\n',
    'live/prod/terragrunt.hcl': unitFile(
      `dependency "sizes" {\n config_path = "../sizes"\n ${mocks}\n}\ninputs = { memory = dependency.sizes.outputs.memory }`,
    ),
  });

  test('a mock is not taken for the value of a dependency', async () => {
    const top = repository(dependent('mock_outputs = { memory = 16 }'));
    const before = textAt(top, 'live/prod/terragrunt.hcl');
    const { notes } = await run(top);
    expect(notes.map(({ message }) => message).join()).toContain('mock outputs for the dependency sizes');
    expect(textAt(top, 'live/prod/terragrunt.hcl')).toBe(before);
    expect(textAt(top, 'modules/vm/main.tf')).toMatch(/memory += var\.memory\n/);
    expect(textAt(top, 'live/prod.tfstate')).toContain('"memory": 4096');
  });

  test('a dependency is initialised before the unit that reads it', async () => {
    const top = repository({ ...dependent('mock_outputs = { memory = 4096 }'), 'live/sizes/versions.tf': REQUIREMENT });
    const { next } = await run(top, { write: false }, 'live');
    expect(next.flatMap((command) => /(\w+) -- init/.exec(command)?.[1] ?? [])).toEqual(['sizes', 'prod']);
  });

  test('a dependency without outputs or mocks stops the run, until it is applied', async () => {
    const top = repository(dependent(''));
    await expect(run(top)).rejects.toThrow(/could not work out the inputs[^]*dependency sizes/);
    await terragrunt(join(top, 'live/sizes'), 'apply', '-auto-approve');
    const report = await run(top);
    expect(report.status).toBe('written');
    expect(rulesOf(report.notes)).not.toContain('core/terragrunt');
  });
});

describe('a generate block', () => {
  const LOCALS =
    'locals {\n  release = "2.9.14"\n  url     = "https://pve.example:8006/api2/json"\n  secret  = "0f3a9c1e-77aa-4d0b-b6f1-2e5d8c4b9a10"\n  lax     = true\n}\n';
  const PROVIDER = `terraform {
  required_providers {
    proxmox = {
      source  = "telmate/proxmox"
      version = "~> \${local.release}"
    }
  }
}

provider "proxmox" {
  # for \${path_relative_to_include()}
  pm_api_url          = "\${local.url}"
  pm_api_token_id     = "$\${var.name}@pve!tf"
  pm_api_token_secret = "\${local.secret}"
  pm_tls_insecure     = \${local.lax}
}
`;
  const generate = (contents: string) =>
    `generate "provider" {\n  path      = "provider.tf"\n  if_exists = "overwrite"\n  contents  = ${contents}\n}\n`;
  const heredoc = (text: string) => `<<-EOF\n${text.replace(/^(?=.)/gm, '    ')}  EOF`;
  const shared = (root: string, more = {}) =>
    repository({ 'modules/vm/main.tf': GUEST, 'live/root.hcl': LOCAL_STATE + root, ...more });
  const rendered = async (dir: string) =>
    JSON.parse(await terraform('terragrunt', dir, ['render', '--json'])).generate.provider.contents;

  test.each(['\n', '\r\n'])('is translated with its interpolations, once for all units (%j)', async (newline) => {
    const root = (LOCALS + generate(heredoc(PROVIDER))).replaceAll('\n', newline);
    const top = shared(root, {
      'live/dns/terragrunt.hcl': 'include "root" { path = find_in_parent_folders("root.hcl") }\n',
      'live/dns/main.tf': 'variable "name" { default = "dns" }\n',
    });
    const alone = await run(top, { to: 'bpg@0.111.1' });
    expect(alone.blockers).toMatchObject([
      { rule: 'core/shared-file', message: expect.stringMatching(/dns reads .*root\.hcl/) },
    ]);

    const lines = [];
    await run(top, { to: 'bpg@0.111.1', write: false, onDiff: (diff) => lines.push(...diff) }, 'live');
    expect(lines.join('\n')).toContain('api_token');
    expect(lines.join('\n')).not.toContain('0f3a9c1e');
    expect(await run(top, { to: 'bpg@0.111.1' }, 'live')).toMatchObject({ status: 'written' });
    const provider = PROVIDER.replace('telmate/', 'bpg/').replace(
      / {2}pm_api_url[^]*lax\}\n/,
      () =>
        '  endpoint  = "${local.url}"\n  api_token = "$${var.name}@pve!tf=${local.secret}"\n  insecure  = ${local.lax}\n',
    );
    const expected = LOCALS.replace('2.9.14', '0.111.1') + generate(heredoc(provider));
    expect(textAt(top, 'live/root.hcl')).toBe(LOCAL_STATE + expected.replaceAll('\n', newline));
    expect(await rendered(join(top, 'live/dns'))).toContain('version = "~> 0.111.1"');
    expect(existsSync(join(top, 'live/prod/provider.tf'))).toBe(false);
  });

  test.each([
    [
      'file("${get_parent_terragrunt_dir()}/provider.in")',
      `${REQUIREMENT}provider "proxmox" {\n  pm_user = "\${var.name}@pve"\n}`,
      'username = "${var.name}@pve"\n}',
    ],
    [
      'templatefile(find_in_parent_folders("provider.in"), { user = "a" })',
      `${REQUIREMENT}provider "proxmox" {\n  pm_user = "\${user}@pve"\n}`,
      'username = "${user}@pve"\n}',
    ],
  ])('is translated in the file of %s', async (contents, text, ending) => {
    const top = shared(generate(contents), { 'live/provider.in': text });
    await run(top, { to: 'bpg' });
    expect(textAt(top, 'live/provider.in').slice(-ending.length)).toBe(ending);
    expect(await rendered(join(top, 'live/prod'))).toContain('bpg/proxmox');
  });

  test('keeps a directive whose lines need no edit', async () => {
    const text = `%{ if true ~}\nlocals {\n  a = 1\n}\n%{ endif ~}\n${REQUIREMENT}`;
    const top = shared(generate(`<<EOF\n${text}EOF`));
    await run(top, { to: 'bpg@0.111.1' });
    expect(textAt(top, 'live/root.hcl')).toContain(text.replace('telmate/', 'bpg/').replace('2.9.14', '0.111.1'));
  });

  test.each([
    [
      'a directive',
      generate(`<<EOF\n${REQUIREMENT}provider "proxmox" {\n%{ if true }  pm_tls_insecure = true%{ endif }\n}\nEOF`),
      '%{ if',
    ],
    [
      'a branch that is not taken',
      generate(`<<EOF\n${REQUIREMENT}provider "proxmox" {\n%{ if false }  pm_debug = true%{ endif }\n}\nEOF`),
      '%{ if',
    ],
    ['a version from a function', generate(heredoc(REQUIREMENT.replace('2.9.14', '${lower("2.9.14")}'))), 'lower('],
    ['contents from a function', generate(`trimspace(${JSON.stringify(REQUIREMENT)})`), 'generate "provider"'],
  ])('blocks at the line of %s, and writes nothing', async (_, root, text) => {
    const top = shared(root);
    const before = filesIn(top);
    const line = before['live/root.hcl'].split('\n').findIndex((it) => it.includes(text)) + 1;
    expect((await run(top, { to: 'bpg' })).blockers).toMatchObject([
      { rule: 'core/terragrunt-generate', location: { file: join(top, 'live/root.hcl'), line } },
    ]);
    expect(filesIn(top)).toEqual(before);
  });

  test('is translated in the unit that holds it', async () => {
    const own = unitFile(`inputs = { memory = 4096 }\n${generate(heredoc(REQUIREMENT))}`);
    const top = shared('', { 'live/prod/terragrunt.hcl': own });
    expect((await run(top)).files).toContain(join(top, 'live/prod/terragrunt.hcl'));
    expect(await rendered(join(top, 'live/prod'))).not.toContain('2.9.14');
  });
});

describe('a remote source', () => {
  const WHO = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

  test('is edited in its checkout, and then pinned once for the units that include it', async () => {
    const checkout = scratchFolder({ 'vm/main.tf': REQUIREMENT + GUEST });
    function release(tag: string) {
      for (const args of [['init'], ['add', '--all'], ['commit', '--message', tag], ['tag', tag]])
        execFileSync('git', ['-C', checkout, ...WHO, ...args], { stdio: 'pipe' });
    }
    release('v1.0.0');
    const unit = 'include "root" { path = find_in_parent_folders("root.hcl") }\ninputs = { memory = 2048 }\n';
    const top = repository({
      'live/root.hcl': `${LOCAL_STATE}terraform {\n  source = "git::file://${checkout}//vm?ref=v1.0.0"\n}\n`,
      'live/prod/terragrunt.hcl': unit,
      'live/prod/provider.tf': 'provider "proxmox" {\n  pm_tls_insecure = true\n}\n',
      'live/next/terragrunt.hcl': unit,
    });
    const before = filesIn(top);
    const options = { ...OPTIONS, to: 'bpg', dirs: [join(top, 'live')] };
    const alone = await upgrade(options);
    expect(alone.blockers).toMatchObject([
      { rule: 'core/unreachable-hcl', location: { file: expect.stringMatching(/root\.hcl$/) } },
    ]);
    expect(alone.patches).toMatchObject([{ patch: expect.stringContaining('+++ b/vm/main.tf') }]);

    const module = [`git::file://${checkout}=${checkout}`];
    expect(await migrateConfig({ ...options, module })).toMatchObject({ status: 'written' });
    expect(filesIn(top)).toEqual(before);
    release('v2.0.0');
    expect(await upgrade({ ...options, module })).toMatchObject({ status: 'written', blockers: [] });
    expect(filesIn(top)).toMatchObject({
      'live/root.hcl': before['live/root.hcl'].replace('v1.0.0', 'v2.0.0'),
      'live/prod/terragrunt.hcl': unit.replace('2048', '4096'),
      'live/prod/provider.tf': expect.stringContaining('  insecure = true'),
      'live/prod.tfstate': expect.stringContaining('bpg/proxmox'),
    });
    await restore({ dirs: options.dirs });
    expect(filesIn(top)).toEqual(before);
  });
});

describe('lint-config', () => {
  const MODULE = `${REQUIREMENT}variable "tags" { default = "a" }\nresource "proxmox_vm_qemu" "a" {\n  target_node = "pve"\n  tags = var.tags\n}\n`;
  async function lint(unit: string, more = {}) {
    const top = repository({ 'modules/vm/main.tf': MODULE, 'live/prod/terragrunt.hcl': unitFile(unit) });
    const warnings = [];
    const { findings } = await lintConfig({ paths: [top], onWarning: (it) => warnings.push(it), ...more });
    return { top, tags: findings.filter(({ path }) => path === 'tags'), warnings: warnings.join('\n') };
  }

  test("checks a unit's module with its inputs", async () => {
    expect(await lint('inputs = { tags = "a;b" }')).toMatchObject({ tags: [], warnings: '' });
    expect((await lint('inputs = { tags = "b,a" }')).tags).toHaveLength(1);
  });

  test('runs no command of a unit unless it is trusted', async () => {
    const unit = 'inputs = { tags = run_cmd("sh", "-c", "touch ran; echo b,a") }';
    const wary = await lint(unit);
    expect(wary).toMatchObject({
      tags: [],
      warnings: expect.stringMatching(/terragrunt\.hcl is not checked: it calls run_cmd/),
    });
    expect(existsSync(join(wary.top, 'live/prod/ran'))).toBe(false);
    expect((await lint(unit, { trustUnits: true })).tags).toHaveLength(1);
  });

  test('says that it left out a unit, if terragrunt is missing', async () => {
    setEnv('TFPX_TERRAGRUNT', 'no-such-program');
    expect((await lint('')).warnings).toContain('is not checked: terragrunt is not on PATH');
  });
});
