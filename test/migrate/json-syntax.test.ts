import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lintConfig } from '../../src/lint/config/lint-config.ts';
import { scratchFolder } from '../support/folders.ts';
import { inJsonSyntax } from '../support/json-syntax.ts';
import { inRun } from '../support/masking.ts';
import { estateCopy, migrateFolder } from '../support/migrations.ts';

test.each([
  ['telmate-single-vm', 'telmate'],
  ['telmate-single-vm', 'bpg'],
  ['telmate-module-for-each', 'telmate'],
  ['telmate-module-for-each', 'bpg'],
  ['telmate-dynamic-blocks', 'telmate'],
  ['telmate-dynamic-blocks', 'bpg'],
  ['telmate-containers', 'bpg'],
  ['bpg-installer-and-clone', 'bpg'],
])('%s in JSON syntax goes to %s as it does in native syntax', async (name, to) => {
  const expected = await migrateFolder(estateCopy(name), { to });
  const dir = await inJsonSyntax(estateCopy(name));
  const result = await migrateFolder(dir, { to });
  expect(result.blocked).toEqual([]);
  expect(result.state).toEqual(expected.state);
  expect(Object.keys(result.files)).toEqual(
    expect.arrayContaining(Object.keys(expected.files).map((it) => it.replace(/\.tf$/, '.tf.json'))),
  );
  result.write();
  expect(await migrateFolder(dir, { to })).toMatchObject({ files: {}, states: [], blocked: [] });
});

test('a reference in JSON follows a resource in a .tf file', async () => {
  const dir = estateCopy('telmate-single-vm');
  writeFileSync(join(dir, 'more.tf.json'), '{ "locals": { "x": "n=${proxmox_vm_qemu.wiki.cores}" } }');
  const { files, noted } = await migrateFolder(dir);
  expect(files['more.tf.json']).toBe('{ "locals": { "x": "n=${proxmox_vm_qemu.wiki.cpu[0].cores}" } }');
  expect(noted).not.toContain('generated');
});

test("bpg's NICs are whole objects, as JSON syntax needs them", async () => {
  const { files } = await migrateFolder(await inJsonSyntax(estateCopy('telmate-single-vm')), { to: 'bpg' });
  const [vm] = JSON.parse(files['main.tf.json']).resource.proxmox_virtual_environment_vm.wiki;
  expect(vm.network_device).toEqual([expect.objectContaining({ bridge: 'vmbr0', trunks: null, rate_limit: null })]);
});

test("cdktf's output is said to be generated", async () => {
  const dir = estateCopy('telmate-single-vm');
  const json = { '//': { metadata: { stackName: 'a' } }, locals: { x: '${proxmox_vm_qemu.wiki.cores}' } };
  writeFileSync(join(dir, 'more.tf.json'), JSON.stringify(json));
  expect((await migrateFolder(dir)).noted).toContain('more.tf.json looks generated');
});

test('lint-config finds in JSON what it finds in native syntax', async () => {
  const hcl = `
    terraform {
      required_providers {
        proxmox = { source = "telmate/proxmox", version = "3.0.2-rc08" }
      }
    }
    resource "proxmox_vm_qemu" "a" {
      name = "a"
      target_node = "pve1"
      clone = "debian"
      ipconfig0 = "ip=dhcp"
      tags = "b,a"
      disk {
        slot = "scsi0"
        size = "1024M"
        storage = "ceph"
      }
    }`;
  const rulesIn = async (dir: string) =>
    (await inRun(() => lintConfig([dir]))).report.findings.map(({ rule, path }) => `${rule} ${path}`).sort();
  const expected = await rulesIn(scratchFolder({ 'main.tf': hcl }));
  expect(expected).not.toEqual([]);
  expect(await rulesIn(await inJsonSyntax(scratchFolder({ 'main.tf': hcl })))).toEqual(expected);
});
