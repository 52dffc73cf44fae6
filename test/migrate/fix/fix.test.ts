import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fix, restore } from '../../../src/api/index.ts';
import { caseToFix, fixCase, fixFolder } from '../../support/fixes.ts';
import { scratchCopy, scratchFolder } from '../../support/folders.ts';

const replace = (old: string | RegExp, text: string) => (hcl: string) => hcl.replace(old, text);
const inMain = (old: string | RegExp, text: string) => ({ 'main.tf': replace(old, text) });
const inGuest = (edit: (config) => void) => ({
  'world.json': (text: string) => {
    const world = JSON.parse(text);
    edit(Object.values<{ config: object }>(world.guests)[0].config);
    return JSON.stringify(world);
  },
});
const MODULE = 'modules/vm/main.tf';

describe.each([
  ['with guest facts', {}],
  ['from the state alone', { guestConfigs: undefined }],
])('%s', (_, options) => {
  test.each([
    ['plans/telmate-tags-case', 'main.tf', /tags += "prod;web"/],
    ['plans/telmate-tags-order', 'main.tf', /tags += "eu;prod;web"/],
    ['plans/telmate-tags-blank', 'main.tf', /from telmate@3.0.2-rc07.\n +ignore_changes = \[tags\]/],
    ['plans/telmate-qemu-os-perpetual', 'main.tf', /qemu_os += "other"/],
    ['plans/telmate-bootdisk-perpetual', 'main.tf', /^(?![^]*bootdisk)/],
    ['plans/telmate-machine-inherited', 'main.tf', /machine += "pc-q35-7.2"/],
    ['plans/telmate-clone-inherits', 'main.tf', /ciuser += "debian"[^]*disk \{[^]*network \{/],
    ['plans/telmate-cpu-block-invented', 'main.tf', /cpu \{\}/],
    ['plans/telmate-startup-shutdown-block', MODULE, /startup_shutdown \{\}/],
    ['plans/telmate-disk-list-format-null', 'main.tf', /size += "20G"\n +format += "raw"/],
    ['plans/telmate-disk-list-order', 'main.tf', /"ide2"[^]*dynamic "disk"/],
    ['plans/bpg-tags-case', 'main.tf', /\["production", "wiki"\]/],
    ['plans/bpg-keys-newline-restarts', 'main.tf', /file\(.*trimspace\(key\)/],
    ['plans/bpg-keys-newline-replaces', 'main.tf', /file\(.*trimspace\(key\)/],
    ['plans/bpg-cdrom-disabled-perpetual', 'main.tf', /^(?![^]*cdrom)/],
    ['plans/bpg-speed-zeros', MODULE, /for_each = var.limit_mbps != 0 \? \[1\] : \[\]/],
    ['fixes/bpg-json-tags', 'vm.tf.json', /"file_format": "raw" \}/],
    ['fixes/telmate-container-inputs', 'main.tf', /"The \$\{each.key\} server\\n"[^]*each.value/],
  ])('%s is ended in %s, and a second run changes nothing', async (name, file, expected) => {
    const first = await fixCase(name, {}, options);
    expect(first.files).toEqual([join(first.dir, file)]);
    expect(first.read(file)).toMatch(expected);
    const second = await fixFolder(first.dir, options);
    expect([second.status, second.said('fix/own-edit'), second.said('fix/drift')]).toEqual(['unchanged', '', '']);
  });
});

test.each([
  ['a value', 'plans/telmate-tags-case', inMain('Web;Prod', 'Web;Test'), 'tags'],
  [
    'a new argument',
    'plans/telmate-disk-list-format-null',
    inMain(/size += "20G"/, '$&\n    format  = "qcow2"'),
    'disk[1].format',
  ],
  [
    'a new block',
    'plans/telmate-cpu-block-invented',
    inMain(/\}\n$/, '  cpu {\n    cores = 4\n  }\n}\n'),
    'cpu[0].cores',
  ],
  [
    'a block of inputs',
    'plans/bpg-speed-zeros',
    { [MODULE]: replace('default = 0', 'default = 50') },
    'disk[0].speed[0]',
  ],
  ['an expression', 'plans/bpg-keys-newline-restarts', { 'alice.pub': replace(/AAAAI./, 'AAAAI0') }, 'keys'],
  ['a newer name', 'fixes/telmate-newer-names', inMain('cores = 2', 'cores = 4'), 'cpu[0]'],
])('the look-alike edit of %s stays', async (_, name, edits, path) => {
  const dir = caseToFix(name, edits);
  const files = ['main.tf', ...Object.keys(edits)];
  const before = files.map((file) => readFileSync(join(dir, file), 'utf8'));
  const { said, read } = await fixFolder(dir);
  expect(files.map((file) => read(file))).toEqual(before);
  expect(said('fix/own-edit')).toContain(path);
  expect((await fixFolder(dir)).said('fix/own-edit')).toContain(path);
});

test('sorting disks keeps the edit of one', async () => {
  const { read, said } = await fixCase('plans/telmate-disk-list-order', inMain('"100G"', '"200G"'));
  expect(read()).toMatch(/scsi1 = "200G"[^]*"ide2"[^]*dynamic "disk"/);
  expect(said('fix/own-edit')).toContain('disk[2].size');
});

describe('the state', () => {
  test('takes the default that a new release added, and nothing else', async () => {
    const dir = caseToFix('plans/bpg-upgrade-adds-default', inMain('2048', '4096'));
    const old = JSON.parse(readFileSync(join(dir, 'terraform.tfstate'), 'utf8')).resources[0].instances[0].attributes;
    const { attributes, files, said } = await fixFolder(dir);
    expect(attributes()).toEqual({ ...old, reboot_after_update: true });
    expect(files).toEqual([join(dir, 'terraform.tfstate')]);
    expect(said('fix/own-edit')).toContain('memory[0].dedicated');
  });

  test('follows settings to their newer names, and the HCL keeps those', async () => {
    const { attributes, files, dir } = await fixCase('fixes/telmate-newer-names');
    expect(attributes()).toMatchObject({ cores: null, cpu: [{ cores: 2 }], onboot: null, start_at_node_boot: true });
    expect(files).toEqual([join(dir, 'terraform.tfstate')]);
    expect((await fixFolder(dir)).status).toBe('unchanged');
  });

  test("takes the order of bpg's disks", async () => {
    const { attributes } = await fixCase('fixes/bpg-disks-reordered');
    expect(attributes().disk.map((disk) => disk.interface)).toEqual(['virtio0', 'scsi0']);
  });
});

describe('ignore_changes', () => {
  test('gets a value that the release never reads, with the reason', async () => {
    const { read, said, dir } = await fixCase('fixes/telmate-machine-unread');
    expect(read()).toMatch(/machine += "q35"/);
    expect(read()).toMatch(
      /# telmate@2.9.14 does not read machine back.* from telmate@3.0.1-rc1\.\n +ignore_changes = \[machine\]/,
    );
    expect(said('fix/ignored')).toContain('A later edit of it is ignored too');
    expect((await fixFolder(dir)).status).toBe('unchanged');
  });

  test('does not get an edit of that value', async () => {
    const { read, said } = await fixCase('fixes/telmate-machine-unread', inMain('"q35"', '"pc"'));
    expect(read()).not.toContain('ignore_changes');
    expect(said('fix/own-edit')).toContain('machine');
  });

  test.each([
    ['[]', '[disk[0].format]'],
    ['[tags]', '[tags, disk[0].format]'],
    ['[\n      tags, # ours\n    ]', '[\n      disk[0].format,\n      tags, # ours\n    ]'],
  ])('%j gets the narrowest entry, at the place that its block is sorted to', async (list, expected) => {
    const lifecycle = `\n  lifecycle {\n    ignore_changes = ${list}\n  }\n}\n`;
    const { read } = await fixCase('fixes/telmate-rc4-list-cloudinit', inMain(/\}\n$/, lifecycle));
    expect(read()).toMatch(/"ide2"[^]*backup += false[^]*"scsi0"/);
    expect(read()).toContain(`ignore_changes = ${expected}\n`);
  });
});

describe('what is left is named', () => {
  test('drift, with both values', async () => {
    const { read, said } = await fixCase(
      'plans/telmate-disk-list-format-null',
      inGuest((config) => (config.memory = '6144')),
    );
    expect(read()).toMatch(/memory += 4096[^]*format += "raw"/);
    expect(said('fix/drift')).toMatch(/memory: 4096 -> 6144.*--drift/);
  });

  test('a taint, with its command', async () => {
    const { said } = await fixCase('plans/telmate-tainted-replacement');
    expect(said('fix/tainted')).toMatch(/ untaint '?proxmox_vm_qemu\./);
  });

  test('a false diff whose update changes the guest', async () => {
    const { status, said } = await fixCase('fixes/bpg-noise-alters-boot-order');
    expect(status).toBe('unchanged');
    expect(said('fix/held')).toMatch(/cdrom\[0\].enabled.*also changes boot/);
  });

  test('a value that cannot be worked out', async () => {
    const { status, said } = await fixCase(
      'plans/telmate-tags-case',
      inMain('"Web;Prod"', 'data.external.it.result.tags'),
    );
    expect([status, said('fix/not-evaluated')]).toEqual(['unchanged', expect.stringContaining('tags')]);
  });

  test('a resource with an override', async () => {
    const dir = caseToFix('plans/bpg-tags-case');
    writeFileSync(
      join(dir, 'override.tf'),
      'resource "proxmox_virtual_environment_vm" "wiki" {\n  tags = ["test"]\n}\n',
    );
    const { status, said } = await fixFolder(dir);
    expect([status, said('fix/not-evaluated')]).toEqual(['unchanged', expect.stringContaining('overrides')]);
  });

  test('a guest that has yet to be imported', async () => {
    const { status, said } = await fixCase('plans/bpg-import-defaults');
    expect([status, said('fix/not-imported')]).toEqual(['unchanged', expect.stringContaining('--drift')]);
  });

  test('that there were no guest facts', async () => {
    const { said } = await fixCase('plans/bpg-tags-case', {}, { guestConfigs: undefined });
    expect(said('fix/state-only')).toContain('--from-api');
  });
});

describe('a change that is never sent', () => {
  test('is put back, with a warning', async () => {
    const { read, said } = await fixCase('plans/bpg-file-format-ignored');
    expect(read()).toMatch(/file_format += "raw" # as in Proxmox; was "qcow2"/);
    expect(said('fix/never-sent')).toContain('"qcow2" -> "raw"');
  });

  test('stays if the guest is to be replaced, since a new one gets it', async () => {
    const tainted = { 'terraform.tfstate': replace('"schema_version"', '"status": "tainted",\n"schema_version"') };
    const { status, said } = await fixCase('plans/bpg-file-format-ignored', tainted);
    expect([status, said('fix/own-edit')]).toEqual(['unchanged', expect.stringContaining('file_format')]);
  });
});

describe('it stops', () => {
  test('at a change that no apply can make', async () => {
    const { status, said } = await fixCase('fixes/telmate-rootfs-shrunk');
    expect([status, said('fix/not-ended')]).toEqual(['blocked', expect.stringContaining('size = "8G"')]);
  });

  test('at a sensitive value, which it does not print', async () => {
    const variable = 'variable "tags" {\n  default   = "Web;Prod"\n  sensitive = true\n}\n';
    const report = await fixCase('plans/telmate-tags-case', {
      'main.tf': (hcl) => hcl.replace('"Web;Prod"', 'var.tags') + variable,
    });
    expect([report.status, report.said('fix/not-ended')]).toEqual(['blocked', expect.stringContaining('sensitive')]);
    expect(JSON.stringify(report)).not.toMatch(/web;prod|prod;web/i);
  });

  test('at facts that describe another guest', async () => {
    const other = inGuest((config) =>
      Object.assign(config, { name: 'other', net0: 'virtio=02:00:00:00:00:01,bridge=vmbr0' }),
    );
    const { status, said } = await fixCase('plans/telmate-tags-case', other);
    expect([status, said('core/guest-facts')]).toEqual(['blocked', expect.stringContaining('another guest')]);
  });
});

test("one guest's entry is edited in the tfvars file, and another's edit stays", async () => {
  const { read, said } = await fixFolder(scratchCopy('samples/fix'));
  expect(read('terraform.tfvars')).toBe(
    readFileSync('samples/fix/terraform.tfvars', 'utf8').replace('Prod;Web', 'prod;web'),
  );
  expect(read()).toContain('tags        = each.value.tags\n');
  expect(said('fix/own-edit')).toContain('memory');
});

test('a release that was not recorded keeps its pin', async () => {
  const pin = replace(/0\.111\.1/g, '0.100.0');
  const { to, read } = await fixCase('plans/bpg-tags-case', { 'main.tf': pin, '.terraform.lock.hcl': pin });
  expect(to).toBe('bpg@0.100.0');
  expect(read()).toMatch(/version = "0.100.0"[^]*"production"/);
});

test('roots on different providers are one write, which restore undoes', async () => {
  const top = scratchFolder();
  const names = ['telmate-tags-case', 'bpg-upgrade-adds-default'];
  for (const name of names) cpSync(caseToFix(`plans/${name}`), join(top, name), { recursive: true });
  const paths = [join(top, names[0], 'main.tf'), join(top, names[1], 'terraform.tfstate')];
  const before = paths.map((path) => readFileSync(path, 'utf8'));
  const options = { dirs: [top], guestConfigs: '{root}/pve', verify: false };

  expect((await fix(options)).status).toBe('ready');
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(before);
  const { status, files } = await fix({ ...options, write: true });
  expect([status, files.length]).toEqual(['written', 2]);
  await restore({ dirs: [join(top, names[0])] });
  expect(readFileSync(paths[0], 'utf8')).toBe(before[0]);
  expect(readFileSync(paths[1], 'utf8')).not.toContain('reboot_after_update');
});

test('a module that another root reads is edited only along with that root', async () => {
  const top = scratchFolder();
  mkdirSync(join(top, '.git'));
  const source = caseToFix('plans/telmate-startup-shutdown-block', inMain('./modules', '../modules'));
  cpSync(join(source, 'modules'), join(top, 'modules'), { recursive: true });
  for (const root of ['dev', 'prod'])
    cpSync(source, join(top, root), { recursive: true, filter: (path) => !path.endsWith('modules') });
  const { status, next } = await fixFolder(join(top, 'prod'));
  expect([status, next]).toEqual(['blocked', [expect.stringMatching(/^tfpx fix \S*prod \S*dev .*--write$/)]]);
});

test('an output that reads an edited input follows it in the state', async () => {
  const dir = scratchCopy('samples/fix');
  appendFileSync(join(dir, 'main.tf'), 'output "tags" {\n  value = var.servers.web.tags\n}\n');
  const { read, said } = await fixFolder(dir);
  expect(JSON.parse(read('terraform.tfstate')).outputs.tags.value).toBe('prod;web');
  expect(said('core/outputs')).toContain('"tags"');
});

describe('NICs in another order', () => {
  const withSecondFirst = (macs: string[]) => {
    const nic = (id: number) =>
      `  network {\n    id = ${id}\n    model = "virtio"\n    bridge = "vmbr${id}"\n${macs[id] ? `    macaddr = "${macs[id]}"\n` : ''}  }\n`;
    return fixCase('plans/telmate-disk-list-order', {
      ...inMain(/ {2}network \{[^}]*\}\n/, nic(1) + nic(0)),
      ...inGuest((config) =>
        Object.assign(config, {
          net0: 'virtio=02:00:00:00:00:00,bridge=vmbr0',
          net1: 'virtio=02:00:00:00:00:01,bridge=vmbr1',
        }),
      ),
    });
  };

  test('are sorted', async () => {
    const { read, said } = await withSecondFirst(['02:00:00:00:00:00', '02:00:00:00:00:01']);
    expect(read()).toMatch(/id += 0[^]*id += 1/);
    expect(said('fix/false-diff')).toContain('The order of network: [1, 0] -> [0, 1]');
  });

  test('stay if that order trades their addresses', async () => {
    const { read, said } = await withSecondFirst([]);
    expect(read()).toMatch(/id += 1[^]*id += 0/);
    expect(said('fix/own-edit')).toContain('network');
  });
});

describe('an edit that moves values', () => {
  const flatCores = inMain(/cpu \{[^}]*\}/, 'cores = 7');
  test.each([
    ['plans/bpg-container-mount-point-shifted', {}, 'mount_point[1]', /^(?![^]*"\/logs"[^]*"\/logs")/],
    ['fixes/telmate-list-to-tree', {}, 'disk[0]', /^(?![^]*slot +=)/],
    ['plans/telmate-memory-raised', flatCores, 'cores', /^(?![^]*cpu \{)/],
  ])('stays whole in %s, and stops --drift', async (name, edits, line, hcl) => {
    const { said, read } = await fixCase(name, edits);
    expect([said('fix/own-edit'), read()]).toEqual([expect.stringContaining(line), expect.stringMatching(hcl)]);
    const drift = await fixCase(name, edits, { drift: true });
    expect([drift.status, drift.said('drift/not-taken')]).toEqual([
      'blocked',
      expect.stringContaining('Undo that edit'),
    ]);
  });
});
