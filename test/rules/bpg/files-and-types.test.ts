import { describe, expect, test } from 'vitest';
import { lintHcl } from '../../support/configs.ts';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

const LONG = 'proxmox_virtual_environment_download_file';
const image = { file_name: 'a.img', url: 'https://example.org/a.img' };

describe('bpg/renamed-type', () => {
  const helpFor = (created: string, after: object = image) =>
    lintEntries(
      entry(`${LONG}.a`, 'delete', { before: image, after: null }),
      entry(created, 'create', { before: null, after }),
    ).finding('bpg/renamed-type')?.help;

  test('pairs the two by name, or by their values', () => {
    expect(helpFor('proxmox_download_file.a', {})).toContain(`from = ${LONG}.a and to = proxmox_download_file.a`);
    expect(helpFor('module.m.proxmox_download_file.b')).toContain('to = module.m.proxmox_download_file.b');
  });

  test('leaves another file, and another type, alone', () => {
    expect(helpFor('proxmox_download_file.b', { ...image, file_name: 'b.img' })).toBeUndefined();
    expect(helpFor('proxmox_oci_image.a')).toBeUndefined();
  });

  test('proxmox_vm is not the short name of the usual VM', () => {
    const { rules } = lintEntries(
      entry(VM, 'delete', { after: null }),
      entry('proxmox_vm.app', 'create', { before: null }),
    );
    expect(rules).toEqual(['core/guest-destroyed']);
  });
});

describe('bpg/file-replaces-guest', () => {
  const lintWith = (id: string) =>
    lintEntries(
      entry(VM, 'delete,create', {
        before: { disk: [{ interface: 'scsi0', file_id: 'local:iso/a.img' }] },
        after: { disk: [{ interface: 'scsi0' }] },
        after_unknown: { disk: [{ file_id: true }] },
        replace_paths: [['disk', 0, 'file_id']],
      }),
      entry(`${LONG}.a`, 'delete,create', { before: { id }, after_unknown: { id: true } }),
    );

  test('names the file and the id to write', () => {
    const { finding, verdict } = lintWith('local:iso/a.img');
    expect(verdict).toBe('hazard');
    expect(finding('bpg/file-replaces-guest').message).toContain(`${LONG}.a is replaced`);
    expect(finding('bpg/file-replaces-guest').help).toContain('"local:iso/a.img"');
  });

  test('blames no other file', () => {
    expect(lintWith('local:iso/b.img').rules).not.toContain('bpg/file-replaces-guest');
  });
});

describe('bpg/reported-addresses as the only change', () => {
  const helpFor = (template: boolean) =>
    lintEntries(
      entry(VM, 'update', {
        before: { template, ipv4_addresses: [] },
        after: { template },
        after_unknown: { ipv4_addresses: true },
      }),
    ).finding('bpg/reported-addresses').help;

  test('blames started for a template alone', () => {
    expect(helpFor(true)).toContain('started = false');
    expect(helpFor(false)).not.toContain('started');
  });
});

test('a boot order with a missing device is no hazard for a new VM that has a disk in it', async () => {
  const rulesFor = async (order: string) => {
    const hcl = `resource "proxmox_virtual_environment_vm" "a" {
      node_name = "n"
      boot_order = ${order}
      disk { interface = "virtio0" }
    }`;
    return (await lintHcl(hcl, 'bpg@0.111.1')).findings.map(({ rule }) => rule);
  };
  expect(await rulesFor('["ide2", "virtio0"]')).toEqual([]);
  expect(await rulesFor('["ide2", "scsi0"]')).toEqual(['bpg/boot-order-missing-device']);
});
