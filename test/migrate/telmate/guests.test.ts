import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadMigration } from '../../../src/api/migrate/load.ts';
import { openRoot } from '../../../src/api/migrate/root.ts';
import { loadConfiguration } from '../../../src/hcl/configuration.ts';
import { migrate } from '../../../src/migrate/engine/migrate.ts';
import { parseTarget } from '../../../src/migrate/targets.ts';
import { estateCopy, migrateFolder, migrateRecorded } from '../../support/migrations.ts';

const squeezed = (text: string) => text.replace(/\s+/g, ' ');
const withLine = (line: string) => (text: string) =>
  `${text.replace(new RegExp(`^${line.split(':')[0]}:.*\n`, 'm'), '')}${line}\n`;
const NODES = 'modules/proxmox-vm/main.tf';

test('without the facts of a 2.x VM, it stops and prints the command that gets them', async () => {
  const { blockers } = await migrateRecorded('telmate-single-vm', {}, { guestConfigs: undefined });
  expect(blockers).toMatchObject([{ help: expect.stringContaining('qm config 100 > pve/100.conf') }]);
});

test("another guest's facts are not taken for this one's", async () => {
  const edit = (text) => withLine('name: other')(withLine('net0: virtio=02:00:00:00:00:01,bridge=vmbr0')(text));
  expect((await migrateRecorded('telmate-single-vm', { 'pve/100.conf': edit })).blocked).toEqual([
    expect.stringContaining('another guest'),
  ]);
});

test('a disk that was grown in Proxmox keeps its size, and the module its variable', async () => {
  const { files } = await migrateRecorded('telmate-module-for-each', {
    'pve/101.conf': (text) => text.replace('size=100G', 'size=150G'),
  });
  expect(squeezed(files[NODES])).toContain('size = var.hosts[each.key].disk_size');
  expect(files['terraform.tfvars'].match(/"150G"/g)).toHaveLength(1);
});

test('devices that only one guest has are declared for that guest alone', async () => {
  const edit = (text) =>
    `${text}net2: e1000=02:00:00:00:00:01,bridge=vmbr1\nscsi3: nfs:301/vm-301-disk-7.qcow2,size=7G\n`;
  const hcl = squeezed(
    (await migrateRecorded('telmate-count-two-buses', { 'pve/301.conf': edit })).files['workers.tf'],
  );
  expect(hcl).toContain(
    'dynamic "network" { for_each = count.index == 0 ? [1] : [] content { id = 2 model = "e1000" bridge = "vmbr1" } }',
  );
  expect(hcl).toContain('scsi3 { ignore = true');
});

test('an ignored value is left as it is', async () => {
  const { files } = await migrateRecorded('telmate-count-two-buses', {
    'pve/301.conf': (text) => text.replace('size=25G', 'size=40G'),
  });
  expect(squeezed(files['workers.tf'])).toContain('size = "25G"');
});

test.each([
  ['cipassword: **********', 'qm set 100 --delete cipassword'],
  ['agent: enabled=1,fstrim_cloned_disks=1', 'qm set 100 --agent 1,fstrim_cloned_disks=1'],
  ['usb0: usb3=1,host=1-4', 'qm set 100 --usb0 host=1-4,usb3=1'],
  ['hostpci0: rombar=0,host=0000:01:00', 'qm set 100 --hostpci0 0000:01:00,rombar=0'],
  ['tags: a b', "qm set 100 --tags 'a;b'"],
  ['net0: virtio=6A:CE:D0:AA:62:C5,bridge=vmbr0,rate=50', 'telmate@3.0.2-rc09'],
])('a guest with "%s" is refused, with the way out %s', async (line, wayOut) => {
  const { blockers } = await migrateRecorded('telmate-single-vm', { 'pve/100.conf': withLine(line) });
  expect(blockers).toMatchObject([{ help: expect.stringContaining(wayOut) }]);
});

test('3.0.1-rc6 is refused for a cloud-init drive that it would make anew', async () => {
  const { blockers } = await migrateRecorded('telmate-count-two-buses', {}, { to: 'telmate@3.0.1-rc6' });
  expect(blockers[0]).toMatchObject({
    message: expect.stringContaining('ide0'),
    help: expect.stringContaining('3.0.2-rc07'),
  });
});

test.each([
  [
    'another template',
    (text) => text.replace('"ubuntu-cloud"', '"newer"'),
    'clone in the HCL is not what the guest has',
  ],
  [
    'another disk',
    (text) =>
      text.replace('  network {', '  disk {\n    type = "scsi"\n    storage = "s"\n    size = "1G"\n  }\n  network {'),
    'which the guest does not have',
  ],
  [
    'another name',
    (text) => text.replace('"wiki" {', '"renamed" {').replaceAll('.wiki.', '.renamed.'),
    'not in the HCL',
  ],
])('HCL that asks for %s, and was never applied, stops the upgrade', async (_, edit, message) => {
  expect((await migrateRecorded('telmate-single-vm', { 'main.tf': edit })).blocked).toEqual([
    expect.stringContaining(message),
  ]);
});

test('a value that differs from a sensitive variable is neither written nor shown', async () => {
  const edit = (text) =>
    `${text.replace('"ana"', 'var.user')}variable "user" {\n  default   = "hidden-name"\n  sensitive = true\n}\n`;
  const { blockers, notes } = await migrateRecorded('telmate-single-vm', { 'main.tf': edit });
  expect(blockers).toMatchObject([{ path: 'ciuser' }]);
  expect(JSON.stringify([blockers, notes])).not.toContain('hidden-name');
});

test('a forgotten tfvars file does not turn variables into literals', async () => {
  const dir = estateCopy('telmate-count-two-buses', { 'variables.tf': (text) => text.replace('"nfs"', '"local"') });
  writeFileSync(join(dir, 'prod.tfvars'), 'storage = "nfs"\n');
  expect((await migrateFolder(dir)).blockers[0].help).toContain('prod.tfvars');
  expect((await migrateFolder(dir, { varFile: [join(dir, 'prod.tfvars')] })).blockers).toEqual([]);
});

test('CRLF files give the same result with their line ends', async () => {
  const [plain, crlf] = [
    await migrateRecorded('telmate-count-two-buses'),
    await migrateRecorded('telmate-count-two-buses', { 'workers.tf': (text) => text.replaceAll('\n', '\r\n') }),
  ];
  expect(crlf.files['workers.tf']).toBe(plain.files['workers.tf'].replaceAll('\n', '\r\n'));
  expect(crlf.state).toEqual(plain.state);
});

test('a downgrade is refused', async () => {
  expect((await migrateRecorded('telmate-current', {}, { to: 'telmate@3.0.1-rc6' })).blockers).toMatchObject([
    { rule: 'core/downgrade' },
  ]);
});

test.each([
  ['wiki_override.tf', 'resource "proxmox_vm_qemu" "wiki" {\n  memory = 4096\n}\n', 'overrides proxmox_vm_qemu.wiki'],
  [
    'override.tf.json',
    '{ "resource": { "proxmox_vm_qemu": { "wiki": { "memory": 4096 } } } }',
    'overrides proxmox_vm_qemu.wiki',
  ],
])('%s is named as out of reach', async (name, text, message) => {
  const dir = estateCopy('telmate-single-vm');
  writeFileSync(join(dir, name), text);
  expect((await migrateFolder(dir)).blockers).toMatchObject([
    { message: expect.stringContaining(message), location: { file: join(dir, name) } },
  ]);
});

test('a downloaded module that needs edits is named with them, and is not written', async () => {
  const dir = estateCopy('telmate-module-for-each', {
    'main.tf': (text) => text.replace('./modules/proxmox-vm', 'example/vm/proxmox'),
  });
  const manifest = { Modules: [{ Key: 'proxmox_vm', Dir: 'modules/proxmox-vm' }] };
  mkdirSync(join(dir, '.terraform/modules'), { recursive: true });
  writeFileSync(join(dir, '.terraform/modules/modules.json'), JSON.stringify(manifest));
  const { blocked, files } = await migrateFolder(dir);
  expect(blocked).toContainEqual(expect.stringMatching(/downloaded module needs edits: telmate\/disk-to-disks/));
  expect(Object.keys(files)).toEqual(['main.tf']);
});

test.each([
  [7, false],
  [8, true],
])('on PVE %i, ciupgrade is written: %s', async (pveMajor, isWritten) => {
  const dir = estateCopy('telmate-single-vm');
  const options = { to: 'telmate', guestConfigs: join(dir, 'pve') };
  const { request } = await loadMigration('both', [await openRoot(dir, options)], parseTarget('telmate'), options);
  for (const guest of request.workspaces[0].cluster.values()) guest.pveMajor = pveMajor;
  const { files, states } = await migrate(request, (_, overlay) => loadConfiguration(dir, { overlay }));
  expect(files[0].after.includes('ciupgrade')).toBe(isWritten);
  expect(states[0].after).toContain(`"ciupgrade": ${isWritten}`);
});

test('a vga block with two options is said to restart its VM at random, and one with a type alone is not', async () => {
  const { noted, resources } = await migrateRecorded('telmate-windows-uefi');
  expect([noted, resources[0].firstUpdateRestarts]).toEqual([expect.stringContaining('vga in a random order'), true]);
  const typeOnly = await migrateRecorded('telmate-windows-uefi', {
    'terraform.tfstate': (text) => text.replace('"memory": 32', '"memory": 0'),
    'main.tf': (text) => text.replace('memory = 32', ''),
    'pve/400.conf': (text) => text.replace(',memory=32', ''),
  });
  expect([typeOnly.blocked, typeOnly.noted]).toEqual([[], expect.not.stringContaining('random order')]);
});

test("an option of a container's root disk that Telmate cannot store is refused, and one that it can is not", async () => {
  const withOption = (option: string) =>
    migrateRecorded('telmate-containers', { 'pve/210.conf': (text) => text.replace(',size=4G', `,${option},size=4G`) });
  expect((await withOption('mountoptions=noatime')).blockers).toMatchObject([
    { help: expect.stringContaining('pct set 210 --rootfs local-lvm:vm-210-disk-0,size=4G') },
  ]);
  expect((await withOption('acl=1')).blockers).toEqual([]);
});
