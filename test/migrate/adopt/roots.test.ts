import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { adopt, restore } from '../../../src/api/index.ts';
import { judgeAdoption, refusalsIn } from '../../../src/api/migrate/adopt/verify.ts';
import { adoptFrom, handMade, handMadeOnly, requiring } from '../../support/adoption.ts';
import { backendMatrix } from '../../support/backends.ts';
import { tfpx } from '../../support/cli.ts';
import { scratchCopy, scratchFolder } from '../../support/folders.ts';
import { installed, setEnv, terraform } from '../../support/programs.ts';

const VM = 'proxmox_virtual_environment_vm';
const BPG = requiring('bpg/proxmox', '0.111.1');
const to = 'bpg';

const stateOf = (type: string, name: string, attributes: object) =>
  JSON.stringify({
    ...{ version: 4, serial: 3, lineage: 'a', outputs: {} },
    resources: [
      { mode: 'managed', type, name, provider: 'provider["example.org/bpg/proxmox"]', instances: [{ attributes }] },
    ],
  });

describe('choosing guests', () => {
  test.each([
    [{ vmids: [200, '100'] }, ['debian_iso', 'pihole']],
    [{ pool: ['prod'] }, ['nas', 'pihole']],
    [{ pool: ['prod'], tag: ['DNS', 'other'] }, ['pihole']],
    [{ node: ['pve2'] }, ['web']],
    [{ vmids: [105, 106, 107, 109, 204] }, ['web_105', 'web_106', 'vm_107', 'vm_1st_ha', 'web']],
  ])('%j', async (options, names) => {
    expect((await adoptFrom(handMade(), { to, ...options })).names).toEqual(names);
  });

  test.each([
    [{ vmids: [100, 999] }, 'There is no guest 999'],
    [{ vmids: ['prod'] }, 'A folder goes after --dir'],
    [{ vmids: [100], all: true }, 'not both'],
    [{ all: false }, 'Name the guests'],
    [{ pool: ['prdo'] }, 'No guest matches --pool prdo'],
    [{ fromApi: false }, 'Pass --from-api or --guest-configs'],
    [{ to: undefined }, 'locks no Proxmox provider'],
    [{ to: 'telmate@2.9.14' }, 'Telmate 3.x and bpg'],
  ])('%j is refused', async (options, message) => {
    await expect(adoptFrom(handMade(), { to, ...options })).rejects.toThrow(message);
  });

  test('a template is taken only by its id, and a node that is down blocks only its own guests', async () => {
    const world = handMadeOnly(100, 101, 106);
    world.guests[101].config.template = '1';
    world.guests[106].status = 'unknown';
    const { names, blocked } = await adoptFrom(world, { to });
    expect([names, blocked]).toEqual([['debian_iso'], ['Guest 106 is on a node that does not answer.']]);
    expect((await adoptFrom(world, { to, vmids: [101] })).hcl).toMatch(/template += true/);
  });

  test('guests that are named are taken together or not at all', async () => {
    const { report, dir } = await adoptFrom(handMade(), { to: 'telmate', vmids: [100, 111] });
    expect([report.status, readdirSync(dir)]).toEqual(['blocked', []]);
  });

  test('without the list of guests, the node is asked for and the power is not guessed', async () => {
    const guestConfigs = scratchFolder({ '4101.conf': readFileSync('samples/adopt/pve/4101.conf') });
    const options = { to, guestConfigs, fromApi: false, vmids: [4101] };
    expect((await adoptFrom(handMade(), options)).blocked).toEqual([expect.stringContaining('which node')]);
    const { hcl } = await adoptFrom(handMade(), { ...options, node: ['pve3'] });
    expect(hcl).toMatch(/node_name += "pve3"[^]*ignore_changes = \[\n.*\n +started,/);
  });
});

describe('a guest is never taken twice', () => {
  test.each([
    ['in the state', { 'terraform.tfstate': stateOf(VM, 'a', { id: '100' }) }],
    [
      "as Telmate's, elsewhere",
      { 'terraform.tfstate.d/b/terraform.tfstate': stateOf('proxmox_vm_qemu', 'a', { id: 'pve1/qemu/100' }) },
    ],
    ['as a type with no model', { 'terraform.tfstate': stateOf('proxmox_cloned_vm', 'a', { id: 100 }) }],
    ['imported', { 'a.tf': `import {\n  to = ${VM}.a\n  id = "pve1/100"\n}\n` }],
    [
      'imported in a loop',
      {
        'a.tf': `import {\n  for_each = { a = 100 }\n  to = module.m[each.key].${VM}.a\n  id = "pve1/\${each.value}"\n}\n`,
      },
    ],
    [
      'declared in a module',
      {
        'a.tf': 'module "m" {\n  source = "./m"\n  n = 99\n}\n',
        'm/m.tf': `variable "n" {}\nresource "${VM}" "a" {\n  vm_id = var.n + 1\n}\n`,
      },
    ],
  ])('%s', async (_, files) => {
    const world = handMadeOnly(100, 102);
    const dir = scratchFolder({ 'versions.tf': BPG, ...files });
    const named = await adoptFrom(world, { vmids: [100] }, dir);
    expect(named.report.blockers.map(({ rule }) => rule)).toEqual(['core/adopt-managed']);
    const { report, hcl } = await adoptFrom(world, {}, dir);
    expect([report.blockers, hcl.match(/vm_id +=.*/g)?.map((line) => line.slice(-3))]).toEqual([[], ['102']]);
    expect((await adoptFrom(world, {}, dir)).report.status).toBe('unchanged');
  });

  test('in another root of the repository, unless that has another guest of the same id', async () => {
    const top = scratchFolder({
      '.git/HEAD': '',
      'a/main.tf': BPG,
      'a/terraform.tfstate': stateOf(VM, 'x', {
        id: '100',
        name: 'renamed',
        network_device: [{ mac_address: 'bc:24:11:00:64:00' }],
      }),
      'b/main.tf': `${requiring('bpg/proxmox', '0.111.1', 'backend "http" {}\n')}resource "${VM}" "x" {\n  vm_id = 101\n}\n`,
      'c/main.tf': `${BPG}resource "${VM}" "x" {\n  vm_id = 102\n  name = "elsewhere"\n}\n`,
    });
    const { names, said } = await adoptFrom(handMadeOnly(100, 101, 102), { to }, join(top, 'new'));
    expect([names, said('core/adopt-managed').length]).toEqual([['nas'], 2]);
  });
});

describe('an existing root', () => {
  test('gets names that clash with nothing, and keeps the address of its provider', async () => {
    const dir = scratchFolder({
      'Adopted.tofu': `${BPG}locals {\n  ssh_keys = 1\n}\nmoved {\n  from = ${VM}.web_105\n  to = ${VM}.x\n}\n`,
      'terraform.tfstate': stateOf(VM, 'nas', { id: '900' }),
    });
    const { names, read, state } = await adoptFrom(handMadeOnly(102, 105, 106), {}, dir);
    expect(names).toEqual(['nas_102', 'web_105_2', 'web_106']);
    expect(read('adopted_2.tf')).toContain('= local.ssh_keys_2');
    expect(new Set(state.resources.map(({ provider }) => provider)).size).toBe(1);
    expect([state.serial, state.lineage]).toEqual([4, 'a']);
  });

  test('on the other provider gets a second one, and restore takes all of it back', async () => {
    const versions = requiring('Telmate/proxmox', '3.0.2-rc07');
    const dir = scratchFolder({ 'versions.tf': versions });
    const { hcl, read } = await adoptFrom(handMadeOnly(100), { to }, dir);
    expect(read('versions.tf')).toMatch(/ {4}bpg = \{\n {6}source {2}= "bpg\/proxmox"/);
    expect([hcl, read('providers.tf')]).toEqual([
      expect.stringContaining('provider = bpg\n'),
      expect.stringContaining('provider "bpg" {}'),
    ]);
    expect((await restore({ dirs: [dir] })).outcome).toBe('restored');
    expect([readdirSync(dir).sort(), read('versions.tf')]).toEqual([['.tfpx', 'versions.tf'], versions]);
  });

  test('with one aliased provider uses it, and with several cannot tell', async () => {
    const block = (alias: string) => `provider "proxmox" {\n  alias = "${alias}"\n}\n`;
    const { hcl, state } = await adoptFrom(handMadeOnly(100), {}, scratchFolder({ 'main.tf': BPG + block('a') }));
    expect([hcl, state.resources[0].provider]).toEqual([
      expect.stringContaining('provider = proxmox.a\n'),
      expect.stringMatching(/\]\.a$/),
    ]);
    const dir = scratchFolder({ 'main.tf': BPG + block('a') + block('b') });
    await expect(adoptFrom(handMadeOnly(100), {}, dir)).rejects.toThrow('no default one');
  });

  test('keeps its release', async () => {
    const dir = scratchFolder({ 'main.tf': requiring('bpg/proxmox', '0.68.1') });
    await expect(adoptFrom(handMadeOnly(100), { to: 'bpg@0.111.1' }, dir)).rejects.toThrow('uses bpg@0.68.1');
    expect((await adoptFrom(handMadeOnly(100), { to }, dir)).report.to).toBe('bpg@0.68.1');
    const open = scratchFolder({ 'main.tf': requiring('bpg/proxmox', '~> 0.68.0') });
    await expect(adoptFrom(handMadeOnly(100), { to }, open)).rejects.toThrow('Run init');
  });

  test('with several workspaces has the guests in the selected one alone', async () => {
    const other = stateOf(VM, 'a', { id: '900' });
    const dir = scratchFolder({ 'main.tf': BPG, 'terraform.tfstate': other });
    setEnv('TF_WORKSPACE', 'prod');
    const { hcl, read } = await adoptFrom(handMadeOnly(100), {}, dir);
    expect(hcl).toContain('count = terraform.workspace == "prod" ? 1 : 0');
    const state = JSON.parse(readFileSync(join(dir, 'terraform.tfstate.d/prod/terraform.tfstate'), 'utf8'));
    expect([state.resources[0].instances[0].index_key, read('terraform.tfstate')]).toEqual([0, other]);
  });

  test('that another root calls is refused', async () => {
    const top = scratchFolder({
      '.git/HEAD': '',
      'vm/main.tf': BPG,
      'prod/main.tf': 'module "a" {\n  source = "../vm"\n}\n',
    });
    const { report } = await adoptFrom(handMadeOnly(100), {}, join(top, 'vm'));
    expect([report.status, report.blockers[0].rule]).toEqual(['blocked', 'core/shared-file']);
  });
});

describe.each(backendMatrix().filter(({ backend }) => backend === 'http'))(
  '$program with $backend',
  ({ program, block, missing }) => {
    test.skipIf(missing)('a backend with no state gets its first, and restore empties it', async () => {
      setEnv('TFPX_TERRAFORM', program);
      const dir = scratchFolder({ 'main.tf': `terraform {\n${await block()}\n}\n` });
      await terraform(program, dir, ['init']);
      const backend = readFileSync(join(dir, 'main.tf'), 'utf8').match(/http:[^"]+/)[0];
      const stored = async () => (await (await fetch(backend)).json()).resources;
      const { report } = await adoptFrom(handMadeOnly(100), { to }, dir);
      expect([report.status, existsSync(join(dir, 'terraform.tfstate'))]).toEqual(['written', false]);
      const host = program === 'tofu' ? 'registry.opentofu.org' : 'registry.terraform.io';
      expect(await stored()).toMatchObject([{ name: 'debian_iso', provider: `provider["${host}/bpg/proxmox"]` }]);
      expect((await restore({ dirs: [dir] })).outcome).toBe('restored');
      expect([await stored(), existsSync(join(dir, 'adopted.tf'))]).toEqual([[], false]);
    });
  },
);

test.skipIf(!installed('terragrunt'))('a Terragrunt unit gets the file beside it, and its source stays', async () => {
  const backend = `backend = "local"\n  config = { path = "\${get_terragrunt_dir()}/live.tfstate" }`;
  const unit = `terraform {\n  source = "../vm"\n}\nremote_state {\n  ${backend}\n}\n`;
  const top = scratchFolder({ 'vm/main.tf': BPG, 'live/terragrunt.hcl': unit });
  const { hcl, read } = await adoptFrom(handMadeOnly(100), {}, join(top, 'live'));
  expect([hcl, read('live.tfstate')]).toEqual([
    expect.stringContaining('"debian_iso"'),
    expect.stringContaining('"debian_iso"'),
  ]);
  expect(readdirSync(join(top, 'vm'))).toEqual(['main.tf']);
});

describe('the verification plan', () => {
  const guests = ['a', 'b'].map((name, at) => ({
    address: { modules: [], mode: 'managed', type: VM, name },
    guest: { vmid: 100 + at, drives: new Map(), entries: {}, kind: 'vm' },
  }));
  const change = (name: string, action: string, after: object = {}) => {
    const before = { node_name: 'pve1', vm_id: 900, name };
    return {
      ...{
        address: `${VM}.${name}`,
        mode: 'managed',
        type: VM,
        name,
        provider_name: 'registry.terraform.io/bpg/proxmox',
      },
      change: { actions: [action], before, after: { ...before, ...after }, after_unknown: {} },
    };
  };

  test("blocks an adopted guest that would change, and leaves the user's own edits alone", () => {
    const changes = [
      change('a', 'no-op'),
      change('b', 'update', { name: 'x' }),
      change('own', 'update', { name: 'y' }),
    ];
    const json = JSON.stringify({ format_version: '1.2', resource_changes: changes });
    const verification = { program: 'terraform' as const, providers: [], pluginDirs: [], json };
    const { blockers, notes } = judgeAdoption(verification, guests, {
      target: { provider: 'bpg', version: '0.111.1' },
    });
    expect([blockers.map(({ address }) => address), notes[0].message]).toEqual([
      [`${VM}.b`],
      expect.stringContaining('read 1 guest'),
    ]);
  });

  test('lays an error at the guest that it names', () => {
    const error = (name: string) =>
      `  Error: bad type of ${name}\n    with ${VM}.${name},\n    on adopted.tf line 9:\n`;
    const failure = { address: null, message: `terraform plan failed:\n${error('own')}${error('b')}` };
    expect(refusalsIn(failure, guests)).toMatchObject([
      { address: `${VM}.b`, message: expect.stringMatching(/^[^]*type of b/) },
    ]);
  });
});

describe('the sample', () => {
  const options = { all: true, to, guestConfigs: 'samples/adopt/pve', verify: false };

  test('is previewed without a trace, and without its password', async () => {
    const top = scratchFolder();
    let diff: string[];
    const report = await adopt({ ...options, dir: join(top, 'a/b'), onDiff: (lines) => (diff = lines) });
    expect([report.status, report.resources.length, readdirSync(top)]).toEqual(['ready', 3, []]);
    expect(diff.join('\n')).toContain('+  name          = "team-wiki"');
    expect(diff.join('\n')).not.toContain('Winter');
  });

  test('is not restored over an edit', async () => {
    const dir = scratchFolder();
    await adopt({ ...options, dir, write: true });
    writeFileSync(join(dir, 'adopted.tf'), '# mine\n', { flag: 'a' });
    expect((await restore({ dirs: [dir] })).outcome).toBe('refused');
  });

  test('gives exit 1 for Telmate, which cannot hold its container, and is written all the same', () => {
    const args = 'adopt --all --to telmate --guest-configs pve --no-verify --write --format json'.split(' ');
    const { code, stdout } = tfpx(args, { cwd: scratchCopy('samples/adopt') });
    const { status, resources, blockers } = JSON.parse(stdout);
    expect([code, status, resources.length, blockers[0].address]).toEqual([
      1,
      'written',
      2,
      'proxmox_lxc.media_server',
    ]);
  });
});
