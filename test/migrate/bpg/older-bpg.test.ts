import { expect, test } from 'vitest';
import { parseTarget, refusalOf } from '../../../src/migrate/targets.ts';
import { scratchFolder } from '../../support/folders.ts';
import { migrateFolder } from '../../support/migrations.ts';
import { squeezed, toBpg, withKeys } from './support.ts';

async function convert(body: string, version: string, more = '') {
  const dir = scratchFolder({
    'versions.tf': `terraform {\n  required_providers {\n    proxmox = { source = "bpg/proxmox", version = "${version}" }\n  }\n}\n`,
    'main.tf': `variable "on" {}\nresource "proxmox_virtual_environment_vm" "a" {\n  node_name = "n"\n${body}\n}\n${more}`,
  });
  const result = await migrateFolder(dir, { to: 'bpg', keeps: 'config' });
  return { ...result, hcl: squeezed(result.files['main.tf'] ?? 'unchanged') };
}

test.each([
  ['0.68.1', 'cdrom {\nenabled = var.on\nfile_id = "none"\n}', 'dynamic "cdrom" { for_each = var.on ? [1] : []'],
  ['0.68.1', 'cdrom {\nfile_id = "none"\n}', 'node_name = "n" }'],
  ['0.82.0', 'cdrom {\nenabled = false\nfile_id = "none"\n}', 'cdrom { file_id = "none" }'],
  ['0.46.6', 'vga {\nenabled = false\n}', 'vga { type = "none" }'],
  ['0.46.6', 'vga {\nenabled = var.on\ntype = "qxl"\n}', 'type = var.on == false ? "none" : "qxl"'],
  ['0.60.0', 'vga {\nenabled = false\ntype = "qxl"\n}', 'vga { type = "qxl" }'],
  ['0.46.6', 'vm_id = -1\ntimeout_move_disk = 5', 'node_name = "n" }'],
  ['0.68.1', 'initialization {\nupgrade = false\n}', 'initialization {}'],
  ['0.102.0', 'initialization {\nupgrade = false\n}', 'unchanged'],
  ['0.108.0', 'agent {\nwait_for_ip {\nenabled = false\n}\n}', 'wait_for_ip { disabled = true }'],
  ['0.100.0', 'network_device = []', 'unchanged'],
])('from %s: %s', async (version, body, expected) => {
  const { hcl, blockers } = await convert(body, version);
  expect(blockers).toEqual([]);
  expect(hcl).toContain(expected);
});

test('the data source that changed its shape is refused, but only from before the change', async () => {
  const data = 'data "proxmox_virtual_environment_datastores" "all" {\n  node_name = "n"\n}\n';
  expect((await convert('', '0.68.1', data)).blockers).toMatchObject([{ rule: 'core/no-route' }]);
  expect((await convert('', '0.82.0', data)).blockers).toEqual([]);
});

test('short names reach the HCL, its references and the state, but not the guests', async () => {
  const estate = '../bpg-shapes/bpg-drift';
  const { files, state } = await toBpg(estate, {}, { shortNames: true });
  expect(files['main.tf']).toContain('resource "proxmox_haresource" "h"');
  expect(files['main.tf']).toContain('value = proxmox_haresource.h.id');
  expect(state.resources.map(({ type }) => type).sort()).toEqual([
    'proxmox_haresource',
    'proxmox_virtual_environment_container',
    'proxmox_virtual_environment_vm',
  ]);
  expect((await toBpg(estate)).files['main.tf']).not.toContain('proxmox_haresource');
});

test('what a clone inherits stays out of its HCL, but for the disks', async () => {
  const edit = withKeys({
    description: 'From the template',
    usb0: 'host=1-1',
    scsi1: 'nfs:201/vm-201-disk-1.raw,size=5G',
  });
  const { files } = await toBpg('bpg-installer-and-clone', { 'pve/201.conf': edit });
  expect(files['main.tf']).not.toMatch(/From the template|usb/);
  expect(squeezed(files['main.tf'])).toContain('disk { interface = "scsi1" datastore_id = "nfs" size = 5 }');
});

test('disks that the HCL ignores go into the state alone', async () => {
  const { files, attributes } = await toBpg('bpg-containers', {
    'main.tf': (text) => text.replace(/\}\n$/, '  lifecycle {\n    ignore_changes = [disk]\n  }\n}\n'),
    'pve/222.conf': withKeys({ scsi7: 'ceph:vm-9999-pvc-1,size=5G' }),
  });
  expect(files['main.tf']).not.toContain('scsi7');
  expect(attributes.at(-1).disk.map((disk) => disk.interface)).toEqual(['scsi0', 'scsi7']);
});

test('an edit that waits to replace a guest is not written into the state', async () => {
  const edit = (text) => text.replace('vm_id = 9000', 'vm_id = 9001');
  expect((await toBpg('bpg-installer-and-clone', { 'main.tf': edit })).blockers).toMatchObject([
    { path: 'clone[0].vm_id' },
  ]);
});

test('a variable that nothing reads any more is named', async () => {
  const unused = (await toBpg('bpg-module-dynamic')).notes.filter(({ rule }) => rule === 'core/unused-variable');
  expect(unused).toMatchObject([{ message: expect.stringContaining('"upgrade_packages"') }]);
});

test.each(['0.53.0', '0.79.0', '0.82.0', '0.85.0', '0.88.0', '0.89.0', '0.108.0'])(
  '%s is refused as a target, for the harm that it does',
  (version) => expect(refusalOf(parseTarget(`bpg@${version}`))?.message).toMatch(/\. It /),
);

test('a moved block that already leads to a short name is left as it is', async () => {
  const moved = 'moved {\n  from = proxmox_virtual_environment_acl.x\n  to   = proxmox_acl.x\n}\n';
  const { files } = await toBpg('bpg-containers', { 'main.tf': (text) => text + moved }, { shortNames: true });
  expect(files['main.tf']).toContain(moved);
});
