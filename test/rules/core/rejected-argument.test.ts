import { expect, test } from 'vitest';
import { lintHcl } from '../../support/configs.ts';

async function rejected(body, release) {
  const hcl = release.startsWith('bpg')
    ? `resource "proxmox_virtual_environment_vm" "vm" {\nnode_name = "pve"\n${body}\n}`
    : `resource "proxmox_vm_qemu" "vm" {\nname = "a"\ntarget_node = "pve"\n${body}\n}`;
  const { findings } = await lintHcl(hcl, release);
  return findings.filter(({ rule }) => rule === 'core/rejected-argument').map(({ path }) => path);
}

const OLD_DISK = 'disk {\ntype = "scsi"\nstorage = "local"\nsize = "8G"\nssd = 1\niothread = 1\n}';

test.each([
  [OLD_DISK, 'telmate@2.9.14', 'telmate@3.0.1-rc6', ['disk[0].slot', 'disk[0].ssd', 'disk[0].iothread']],
  ['cpu = "host"', 'telmate@3.0.1-rc8', 'telmate@3.0.1-rc9', ['cpu']],
  ['cpu { cores = 2 }', 'telmate@3.0.2-rc07', 'telmate@3.0.1-rc6', ['cpu']],
  ['network { model = "virtio" }', 'telmate@3.0.1-rc4', 'telmate@3.0.1-rc5', ['network[0].id']],
  ['iso = "local:iso/a.iso"', 'telmate@3.0.1-rc1', 'telmate@3.0.1-rc4', ['iso']],
  ['vga { enabled = true }', 'bpg@0.50.0', 'bpg@0.70.0', ['vga[0].enabled']],
])('%j suits %s and not %s', async (body, fitting, other, paths) => {
  expect(await rejected(body, fitting)).toEqual([]);
  expect(await rejected(body, other)).toEqual(paths);
});

test('an argument that does not exist is rejected whatever its value', async () => {
  expect(await rejected('iso = var.unset', 'telmate@3.0.2-rc07')).toEqual(['iso']);
});

test.each([
  ['a value that Terraform converts', 'vmid = "100"\nonboot = "true"', 'telmate@2.9.14'],
  ['a required value that is unknown', 'network {\nid = var.unset\nmodel = "virtio"\n}', 'telmate@3.0.2-rc07'],
  ["the fork's own argument", 'vm_state = "running"', 'thegameprofi@2.9.15'],
  ['a type that changed just after this release', OLD_DISK.replace('ssd', 'backup'), 'telmate@2.9.12'],
  ['an argument of a release newer than any recorded', 'brand_new = true', 'bpg@0.200.0'],
])('%s passes', async (_, body, release) => expect(await rejected(body, release)).toEqual([]));

test('a newer release may have new arguments, and does not get removed ones back', async () => {
  const body = 'novel = true\ncpu {\nnovel = 1\n}\niso = "local:iso/a.iso"';
  expect((await rejected(body, 'telmate@3.0.2-rc09')).sort()).toEqual(['cpu[0].novel', 'iso', 'novel']);
  expect(await rejected(body, 'telmate@3.9.0')).toEqual(['iso']);
  expect(await rejected('novel = true', 'bpg@0.120.0')).toEqual([]);
});

test('old HCL that pins no release gets one finding, and one for each argument once a release is named', async () => {
  const hcl = `resource "proxmox_vm_qemu" "old" {
    name = "old"
    target_node = "pve1"
    cpu = "host"
    disk {
      id = 0
      size = "20G"
      type = "scsi"
      storage = "local-lvm"
      iothread = true
    }
    network {
      id = 0
      model = "virtio"
    }
  }`;
  expect((await lintHcl(hcl)).findings).toMatchObject([
    { verdict: 'hazard', message: expect.stringMatching(/pinned.*disk\[0\].*older release/) },
  ]);
  const { findings } = await lintHcl(hcl, 'telmate/proxmox@2.9.14');
  expect(findings.filter(({ rule }) => rule === 'core/rejected-argument')).toHaveLength(3);
});
