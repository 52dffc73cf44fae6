import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { migrateConfig, restore, upgrade } from '../../src/api/index.ts';
import { tfpx } from '../support/cli.ts';
import { addFiles, environments, snapshot } from '../support/environments.ts';
import { scratchFolder } from '../support/folders.ts';
import { estateCopy } from '../support/migrations.ts';
import { setEnv } from '../support/programs.ts';

// With no program there are no locks to take, which have their own tests.
beforeEach(() => setEnv('PATH', ''));

const inside = (top: string, names: string[]) => names.map((name) => join(top, name));
const run = (top: string, names: string[], options = {}) =>
  upgrade({ dirs: inside(top, names), to: 'telmate', guestConfigs: join(top, 'pve'), verify: false, ...options });
const undo = (top: string, ...names: string[]) => restore({ dirs: inside(top, names) });
const read = (top: string, name: string) => readFileSync(join(top, name), 'utf8');
const edit = (top: string, name: string, from: string | RegExp, to: string) => {
  expect(read(top, name)).toMatch(from);
  writeFileSync(join(top, name), read(top, name).replace(from, to));
};
const from = (top: string, path: string) => relative(top, resolve(path));
const rootsIn = (top: string, items) => [...new Set(items.flatMap(({ root }) => (root ? from(top, root) : [])))].sort();
const said = (remarks) => remarks.map(({ message }) => message).join('\n');
const JOURNAL = '.tfpx/backups/1/journal.json';

async function upgraded(names = ['prod', 'dev']) {
  const top = environments();
  const old = snapshot(top);
  expect(await run(top, names, { write: true })).toMatchObject({ status: 'written' });
  return { top, old };
}

describe('a joint upgrade', () => {
  test.each(['telmate', 'bpg'])('to %s edits the shared module once, and a second run changes nothing', async (to) => {
    const top = environments();
    const { status, files, resources, next } = await run(top, ['.', 'prod/', 'dev/../prod'], { to, write: true });
    expect(status).toBe('written');
    expect(files.filter((path) => path.endsWith('vm/main.tf'))).toHaveLength(1);
    expect(rootsIn(top, resources)).toEqual(['dev', 'prod']);
    expect(next.map((command) => command.replace(/-chdir=\S*\//, ''))).toEqual(
      ['dev', 'prod'].flatMap((root) => [`terraform ${root} init -upgrade`, `terraform ${root} plan`]),
    );
    expect(read(top, 'modules/vm/main.tf')).not.toMatch(/mail|web1/);
    expect(await run(top, ['.'], { to })).toMatchObject({ status: 'unchanged' });
  });

  test('of one root has no root in its report, and keeps journal format 1', async () => {
    const top = environments();
    rmSync(join(top, 'dev'), { recursive: true });
    expect(JSON.stringify(await run(top, ['.'], { write: true }))).not.toContain('"root"');
    expect(JSON.parse(read(top, `prod/${JOURNAL}`))).toMatchObject({ formatVersion: 1 });
    addFiles(top, { 'stack.json': '{}' });
    await expect(undo(top, 'stack.json')).rejects.toThrow(/no write to undo/);
    expect(await undo(top, '.')).toMatchObject({ outcome: 'restored' });
  });

  test('is blocked by a root that was not named, and the next command goes through', () => {
    const top = environments();
    const args = ['--to=bpg', '--guest-configs=../pve', '--no-verify', '--format=json'];
    const cwd = join(top, 'prod');
    const { blockers, next } = JSON.parse(tfpx(['upgrade', ...args], { cwd }).stdout);
    expect(blockers).toMatchObject([{ rule: 'core/shared-file' }]);
    expect(next).toEqual(['tfpx upgrade . ../dev --to bpg@0.111.1 --guest-configs ../pve --no-verify --write']);
    expect(tfpx(next[0].split(' ').slice(1), { cwd })).toMatchObject({ code: 0, stderr: '' });
    expect(tfpx(['restore', '.', '../dev'], { cwd })).toMatchObject({ code: 0, stderr: '' });
  });

  test('edits what the roots reach through links once', async () => {
    const top = environments();
    renameSync(join(top, 'modules/vm'), join(top, 'common'));
    for (const root of ['prod', 'dev']) {
      mkdirSync(join(top, root, 'vm'));
      for (const name of ['main.tf', 'variables.tf', 'versions.tf'])
        symlinkSync(`../../common/${name}`, join(top, root, 'vm', name));
      edit(top, `${root}/main.tf`, '../modules/vm', './vm');
    }
    const { files, blockers } = await run(top, ['.'], { to: 'bpg', write: true });
    expect([blockers, files.filter((path) => path.endsWith('common/main.tf')).length]).toEqual([[], 1]);
    expect(read(top, 'common/main.tf')).toMatch(/debian-packer[^]*ubuntu-cloud/);
    expect(read(top, 'common/main.tf')).not.toContain('proxmox_vm_qemu');
  });

  test('takes roots on different releases, with several workspaces and their own tfvars', async () => {
    const top = environments();
    cpSync(estateCopy('telmate-rc6-list'), join(top, 'newer'), { recursive: true });
    cpSync(join(top, 'pve'), join(top, 'dev/pve'), { recursive: true });
    cpSync(join(top, 'pve'), join(top, 'prod/pve'), { recursive: true });
    addFiles(top, { 'dev/terraform.tfstate.d/next/terraform.tfstate': read(top, 'dev/terraform.tfstate') });
    for (const [root, template] of Object.entries({ prod: 'ubuntu-cloud', dev: 'debian-packer' })) {
      edit(top, `${root}/main.tf`, `"${template}"`, 'var.template');
      addFiles(top, {
        [`${root}/in.tf`]: 'variable "template" {}\n',
        [`${root}/own.tfvars`]: `template = "${template}"\n`,
      });
    }
    const options = { guestConfigs: '{root}/pve', varFile: inside(top, ['prod/own.tfvars', 'dev/own.tfvars']) };
    const { blockers, resources, notes, from: oldest } = await run(top, ['.'], { ...options, write: true });
    expect([blockers, oldest]).toEqual([[], 'telmate@2.9.11']);
    expect(said(notes)).not.toContain('the HCL said');
    expect(resources.flatMap(({ workspace }) => workspace ?? [])).toEqual(['default', 'next']);
    expect(read(top, 'dev/terraform.tfstate.d/next/terraform.tfstate')).toContain('"disks"');
  });

  test('keeps apart the guests of two clusters that have one id', async () => {
    const top = scratchFolder();
    cpSync(estateCopy('telmate-single-vm'), join(top, 'east'), { recursive: true });
    cpSync(join(top, 'east'), join(top, 'west'), { recursive: true });
    edit(top, 'west/pve/100.conf', 'memory: 4096', 'memory: 8192');
    edit(top, 'west/terraform.tfstate', '"memory": 4096', '"memory": 8192');
    expect((await run(top, ['.'], { guestConfigs: join(top, '{name}/pve'), write: true })).blockers).toEqual([]);
    const memoryIn = (root: string) => /memory += (\d+)/.exec(read(top, `${root}/main.tf`))[1];
    expect(['east', 'west'].map(memoryIn)).toEqual(['4096', '8192']);
    await expect(run(top, ['.'], { guestConfigs: top })).rejects.toThrow(/differently.*\{root\}/);
  });

  test("is blocked by one cluster's facts for a guest of the same id and name on another", async () => {
    const top = scratchFolder();
    for (const root of ['east', 'west']) cpSync(estateCopy('telmate-single-vm'), join(top, root), { recursive: true });
    edit(top, 'west/terraform.tfstate', /"macaddr": "[^"]*"/, '"macaddr": "02:00:00:00:00:01"');
    const { blockers } = await run(top, ['.'], { guestConfigs: join(top, 'east/pve') });
    expect(blockers).toContainEqual(expect.objectContaining({ rule: 'core/guest-facts' }));
    expect(rootsIn(top, blockers)).toEqual(['west']);
  });

  test('never gives a template the id that its name has on another cluster', async () => {
    const top = environments();
    for (const root of ['prod', 'dev']) cpSync(join(top, 'pve'), join(top, root, 'pve'), { recursive: true });
    edit(top, 'dev/main.tf', 'debian-packer', 'ubuntu-cloud');
    edit(top, 'dev/terraform.tfstate', /debian-packer/g, 'ubuntu-cloud');
    edit(top, 'dev/pve/125.conf', 'debian-packer', 'ubuntu-cloud');
    renameSync(join(top, 'dev/pve/9000.conf'), join(top, 'dev/pve/7000.conf'));
    const { blockers } = await run(top, ['.'], { to: 'bpg', guestConfigs: '{root}/pve', write: true });
    const idIn = (root: string) =>
      JSON.parse(read(top, `${root}/terraform.tfstate`)).resources[0].instances[0].attributes.clone[0].vm_id;
    expect([blockers, idIn('prod'), idIn('dev')]).toEqual([[], 9000, 7000]);
    expect(read(top, 'modules/vm/main.tf')).not.toMatch(/mail|web1/);
  });

  test("changes one root's drift at its own call, though nothing else tells the roots apart", async () => {
    const top = environments();
    rmSync(join(top, 'prod'), { recursive: true });
    edit(top, 'modules/vm/main.tf', '2048', 'var.memory');
    addFiles(top, { 'modules/vm/memory.tf': 'variable "memory" {\n  default = 2048\n}\n' });
    renameSync(join(top, 'pve'), join(top, 'dev/pve'));
    cpSync(join(top, 'dev'), join(top, 'prod'), { recursive: true });
    edit(top, 'prod/pve/125.conf', 'memory: 2048', 'memory: 8192');
    edit(top, 'prod/terraform.tfstate', '"memory": 2048', '"memory": 8192');
    const options = { guestConfigs: '{root}/pve', write: true };

    addFiles(top, { 'prod/big.tfvars': '' });
    expect((await run(top, ['.'], options)).blockers).toMatchObject([
      { help: expect.stringContaining('prod/big.tfvars') },
    ]);
    renameSync(join(top, 'prod/big.tfvars'), join(top, 'dev/big.tfvars'));
    expect((await run(top, ['.'], options)).blockers).toEqual([]);
    const texts = Object.entries(snapshot(top)).filter(([path, text]) => path.endsWith('.tf') && text.includes('8192'));
    expect(texts.map(([path]) => path)).toEqual(['prod/main.tf']);
  });

  test('shows the blockers of every root and kind in its first run', async () => {
    const top = environments();
    const call = 'module "vm" {\n  source = "../modules/vm"\n}\n';
    addFiles(top, {
      'dev/more.tf': 'resource "proxmox_storage_iso" "a" {}\nresource "proxmox_unheard_of" "a" {}\n',
      'cold/main.tf': `terraform {\n  backend "http" {}\n}\n${call}`,
      'unnamed/main.tf': call,
    });
    edit(top, 'prod/terraform.tfstate', '"schema_version": 0', '"status": "tainted", "schema_version": 0');
    rmSync(join(top, 'pve/9000.conf'));
    const before = snapshot(top);
    const { blockers } = await run(top, ['prod', 'dev', 'cold'], { to: 'bpg', write: true });
    expect(blockers.map(({ rule }) => rule)).toEqual(
      expect.arrayContaining([
        'core/roots',
        'core/no-route',
        'core/unsettled',
        'telmate-to-bpg/clone',
        'core/shared-file',
      ]),
    );
    expect(rootsIn(top, blockers)).toEqual(['cold', 'prod']);
    expect(snapshot(top)).toEqual(before);
  });

  test('says which root is past the target', async () => {
    const top = environments();
    cpSync(estateCopy('telmate-current'), join(top, 'ahead'), { recursive: true });
    const { blockers } = await run(top, ['.'], { to: 'telmate@3.0.1-rc6' });
    expect(
      rootsIn(
        top,
        blockers.filter(({ rule }) => rule === 'core/downgrade'),
      ),
    ).toEqual(['ahead']);
  });
});

describe('a folder', () => {
  test('stands for the roots beneath it that use Proxmox', async () => {
    const top = environments();
    const call = (source: string) => `module "vm" {\n  source = "${source}"\n}\n`;
    const others = {
      'dns/main.tf': 'terraform {\n  backend "s3" {}\n}\nresource "aws_route53_zone" "a" {}\n',
      'live/zone/terragrunt.hcl': 'terraform {\n  source = "../../modules/zone"\n}\n',
      'modules/zone/main.tf': 'terraform {\n  backend "s3" {}\n}\n',
      'archive/main.tf': 'resource "null_resource" {{',
      'examples/basic/main.tf': call('../../modules/vm'),
      'prod/.terraform/modules/copy/main.tf': call('../../../../modules/vm'),
      'on-bpg/main.tf': 'resource "proxmox_virtual_environment_pool" "a" {\n  pool_id = "a"\n}\n',
    };
    addFiles(top, { ...others, 'planned/main.tf': read(top, 'dev/main.tf') });
    cpSync(estateCopy('telmate-single-vm'), join(top, 'done'), { recursive: true });
    cpSync(join(top, 'done/pve/100.conf'), join(top, 'pve/100.conf'));
    await run(top, ['done'], { write: true });

    const { status, notes } = await run(top, ['.'], { write: true });
    expect(status).toBe('written');
    expect(snapshot(top)).toMatchObject({ ...others, 'planned/main.tf': expect.stringContaining('3.0.2') });
    expect(said(notes)).toMatch(/basic was left out[^]*archive was left out/);
    expect(
      rootsIn(
        top,
        notes.filter(({ message }) => message.includes('no state')),
      ),
    ).toEqual(['planned']);
    expect(JSON.parse(read(top, `dev/${JOURNAL}`)).roots.map(({ path }) => path)).toEqual([
      '.',
      '../planned',
      '../prod',
    ]);
  });

  test('that is a root stands for itself alone', async () => {
    const top = estateCopy('telmate-single-vm');
    cpSync(estateCopy('telmate-single-vm'), join(top, 'lab'), { recursive: true });
    const { files, notes } = await run(top, ['.']);
    expect(files.map((path) => from(top, path))).toEqual(['main.tf', 'terraform.tfstate']);
    expect(said(notes)).toContain('lab was left out');
    await run(top, ['lab'], { write: true });
    await expect(undo(top, '.')).rejects.toThrow(/no write to undo/);
  });

  test('of modules alone is converted by migrate-config', async () => {
    const top = environments();
    for (const root of ['prod', 'dev']) rmSync(join(top, root), { recursive: true });
    cpSync(join(top, 'modules/vm'), join(top, 'modules/other'), { recursive: true });
    const { files } = await migrateConfig({ dirs: [top], to: 'telmate' });
    expect(files.filter((path) => path.endsWith('main.tf'))).toHaveLength(2);
    await expect(run(top, ['.'])).rejects.toThrow(/migrate-config/);
  });
});

describe('restore of a joint write', () => {
  test.each(['prod', 'dev', '.', 'dev/terraform.tfstate'])('from %s undoes it whole, after a move', async (name) => {
    const { top, old } = await upgraded();
    expect(read(top, `prod/${JOURNAL}`) + read(top, `dev/${JOURNAL}`)).not.toContain(top);
    const moved = join(scratchFolder(), 'moved');
    renameSync(top, moved);
    for (const root of ['prod', 'dev']) writeFileSync(join(moved, root, '.terraform.lock.hcl'), '# after init\n');
    expect(await undo(moved, name)).toMatchObject({ outcome: 'restored' });
    expect(snapshot(moved)).toEqual(old);
    await expect(undo(moved, 'dev')).rejects.toThrow(/no write to undo/);
  });

  test('goes back one write at a time', async () => {
    const { top, old } = await upgraded();
    const between = snapshot(top);
    expect(await run(top, ['dev', 'prod'], { to: 'bpg', write: true })).toMatchObject({ status: 'written' });
    await undo(top, 'prod');
    expect(snapshot(top)).toEqual(between);
    await undo(top, 'dev');
    expect(snapshot(top)).toEqual(old);
  });

  test.each([
    ['an apply', (top: string) => edit(top, 'dev/terraform.tfstate', '"mail"', '"post"')],
    ['a new workspace', (top: string) => addFiles(top, { 'dev/terraform.tfstate.d/b/terraform.tfstate': '{}' })],
  ])('is refused after %s in another root', async (_, change) => {
    const { top } = await upgraded();
    change(top);
    const before = snapshot(top);
    expect(await undo(top, 'prod')).toMatchObject({ outcome: 'refused', names: [expect.stringContaining('dev')] });
    expect(snapshot(top)).toEqual(before);
  });

  test('waits for a later write of one root, and takes one write at a time', async () => {
    const top = scratchFolder();
    for (const root of ['a', 'b']) cpSync(estateCopy('telmate-single-vm'), join(top, root), { recursive: true });
    const options = { guestConfigs: '{root}/pve', write: true };
    const old = snapshot(top);
    await run(top, ['a', 'b'], options);
    await run(top, ['b'], { ...options, to: 'bpg' });
    await expect(undo(top, 'a')).rejects.toThrow(/b was written again/);
    await expect(undo(top, 'a', 'b')).rejects.toThrow(/written apart/);
    for (const name of ['.', 'a']) await undo(top, name);
    expect(snapshot(top)).toEqual(old);
  });

  test.each([
    ['dev', /no longer in/, (top: string) => rmSync(join(top, 'prod/.tfpx'), { recursive: true })],
    ['prod', /moved or copied/, (top: string) => renameSync(join(top, 'dev'), join(top, 'test'))],
    ['copy', /moved or copied/, (top: string) => cpSync(join(top, 'prod'), join(top, 'copy'), { recursive: true })],
    ['copy', /no longer in/, (top: string) => cpSync(join(top, 'dev'), join(top, 'copy'), { recursive: true })],
  ])('from %s says %s when the roots have parted', async (name, message, change) => {
    const { top } = await upgraded();
    change(top);
    const before = snapshot(top);
    await expect(undo(top, name)).rejects.toThrow(message);
    expect(snapshot(top)).toEqual(before);
  });

  test('is not needed for the next write, unless it never finished', async () => {
    const { top } = await upgraded();
    rmSync(join(top, 'prod/.tfpx'), { recursive: true });
    expect(await run(top, ['.'], { to: 'bpg' })).toMatchObject({ status: 'ready' });
    edit(top, `dev/${JOURNAL}`, 'written', 'writing');
    await expect(run(top, ['.'], { to: 'bpg' })).rejects.toThrow(/did not finish/);
  });

  test('refuses a damaged journal, and writes nothing', async () => {
    const { top } = await upgraded();
    const before = snapshot(top);
    const entry = { kind: 'state-file', path: 'terraform.tfstate', root: '.', before: null, after: null };
    const roots = (...paths: unknown[]) => ({ roots: paths.map((path) => ({ path })) });
    const damages = {
      prod: [
        ...[
          { roots: null },
          roots(),
          roots('.', 7),
          roots('.', '/etc'),
          roots('../dev', '.'),
          roots('.', '.'),
          roots('.'),
        ],
        ...[{ formatVersion: 1 }, { formatVersion: '2' }, { time: null }, { status: 'done' }, { restores: '1' }],
        ...[{ root: undefined }, { kind: 'link' }, { path: '' }, { before: '../../../main.tf' }].map((fields) => ({
          entries: [{ ...entry, ...fields }],
        })),
      ],
      dev: [null, {}, { path: '../prod', number: '../1' }, { path: '/prod', number: 1 }].map((keptIn) => ({ keptIn })),
    };
    for (const [root, list] of Object.entries(damages)) {
      const whole = read(top, `${root}/${JOURNAL}`);
      for (const text of [
        '',
        '[]',
        whole.slice(0, 40),
        ...list.map((it) => JSON.stringify({ ...JSON.parse(whole), ...it })),
      ]) {
        addFiles(top, { [`${root}/${JOURNAL}`]: text });
        await expect(undo(top, 'dev'), text).rejects.toThrow(/is damaged/);
      }
      addFiles(top, { [`${root}/${JOURNAL}`]: whole });
    }
    expect(snapshot(top)).toEqual(before);
  });
});
