import { expect, test } from 'vitest';
import { lintHcl, stateWith } from '../../support/configs.ts';

const TELMATE = 'resource "proxmox_vm_qemu" "vm" {\nname = "a"\ntarget_node = "pve"\n}\n';
const BPG = 'resource "proxmox_virtual_environment_vm" "vm" { node_name = "pve" }\n';

async function messages(hcl, release, attributes) {
  const { findings } = await lintHcl(hcl, release, { state: stateWith(['proxmox_vm_qemu', 'vm', attributes]) });
  return findings.filter(({ rule }) => rule === 'core/state-left-behind').map(({ message }) => message);
}

test.each([
  [{ disk: [{ backup: 0 }] }, '2.9.12', '2.9.13', 'disk[0].backup'],
  [{ disk: [{ discard: 'on' }] }, '3.0.1-rc3', '3.0.1-rc4', 'disk[0].discard'],
  [{ cpu: '' }, '3.0.1-rc8', '3.0.1-rc9', 'cpu'],
])('%j is decoded by %s and not by %s', async (attributes, last, first, path) => {
  expect(await messages(TELMATE, `telmate@${last}`, attributes)).toEqual([]);
  expect(await messages(TELMATE, `telmate@${first}`, attributes)).toEqual([expect.stringContaining(path)]);
});

test('null, a dropped attribute and a number that becomes a string are decoded', async () => {
  expect(await messages(TELMATE, 'telmate@3.0.2-rc07', { cpu: null, disk_gb: 0, disk: [{ slot: 0 }] })).toEqual([]);
});

test('a state file beside another backend is a leftover', async () => {
  const hcl = `terraform {\nbackend "s3" {}\n}\n${TELMATE}`;
  expect(await messages(hcl, 'telmate@3.0.2-rc07', { cpu: 'host' })).toEqual([]);
});

test("new HCL over the other provider's state destroys the guest", async () => {
  expect(await messages(BPG, 'bpg@0.111.1', {})).toEqual([expect.stringContaining('still holds proxmox_vm_qemu.vm')]);
});

test.each([TELMATE, 'removed {\nfrom = proxmox_vm_qemu.vm\nlifecycle { destroy = false }\n}\n'])(
  'a guest that is still accounted for is not left behind: %j',
  async (block) => expect(await messages(BPG + block, 'bpg@0.111.1', {})).toEqual([]),
);
