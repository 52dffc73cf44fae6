import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changeCluster, drifted, takeDrift } from '../../support/drift.ts';
import { fixFolder } from '../../support/fixes.ts';
import { migrateFolder } from '../../support/migrations.ts';

const inDesk = (added: string) => ({ 'main.tf': (text: string) => text.replace(/"desk" \{\n/, `$&${added}\n`) });

test('bpg: thin HCL gets what the guest has, and the state what an import leaves out', async () => {
  const dir = drifted('imports/bpg-by-command');
  const { read, stored, taken } = await takeDrift(dir);
  expect(taken).toContain('imported on_boot: true -> false');
  expect(read()).toMatch(/scsi_hardware += "lsi"[^]*tpm_state \{/);
  expect(stored('desk').attributes.tpm_state).toEqual([{ datastore_id: 'local-lvm', version: 'v2.0' }]);
  expect(stored('legacy').attributes.cdrom).toMatchObject([{ interface: 'ide2' }]);
  expect(stored('dns')).toMatchObject({ attributes: { timeout_create: 1800, console: [{ type: 'tty' }] } });
  expect(stored('dns').private).toBeUndefined();
  expect((await takeDrift(dir)).status).toBe('unchanged');
});

test('bpg: the state takes a clone block that would replace the guest', async () => {
  const { stored, read } = await takeDrift(
    drifted('imports/bpg-by-command', undefined, inDesk('  clone {\n    vm_id = 9002\n  }')),
  );
  expect(stored('desk').attributes.clone).toMatchObject([{ vm_id: 9002, full: true, retries: 1 }]);
  expect(read()).toContain('vm_id = 9002');
});

test('Telmate: the node stays in target_node, and nothing that replaces the guest differs', async () => {
  const { read, stored } = await takeDrift(
    drifted('imports/telmate-by-command', undefined, inDesk('  clone = "windows-uefi"')),
  );
  expect(read()).not.toContain('target_nodes');
  for (const declared of [/efidisk \{/, /tpm_state \{/, /cmode += ""/, /rootfs \{/]) expect(read()).toMatch(declared);
  expect(stored('desk').attributes).toMatchObject({
    target_node: 'pve2',
    target_nodes: null,
    clone: 'windows-uefi',
    full_clone: true,
  });
});

test.each([
  ['bpg-generated', /units += 0|mac_addresses|network_device += \[/],
  ['telmate-generated', /ignore += false|passthrough += false/],
])('%s: import blocks give a first state, and the refused arguments go', async (name, refused) => {
  const dir = drifted(`imports/${name}`);
  const { read, stored, status } = await takeDrift(dir);
  expect(status).toBe('written');
  expect(read('generated.tf')).not.toMatch(refused);
  expect(stored('desk').attributes).toMatchObject({ name: 'desk', bios: 'ovmf' });
  expect((await takeDrift(dir)).status).toBe('unchanged');
});

const IMPORT_EACH = `locals {
  ids = { legacy = 320 }
}

import {
  for_each = local.ids
  to       = proxmox_virtual_environment_vm.all[each.key]
  id       = "pve1/\${each.value}"
}

resource "proxmox_virtual_environment_vm" "all" {
  for_each  = local.ids
  node_name = "pve1"
  name      = each.key
}
`;

test('import blocks fill a for_each that is partly in the state', async () => {
  const dir = drifted('imports/bpg-generated');
  const file = join(dir, 'imports.tf');
  rmSync(join(dir, 'generated.tf'));
  writeFileSync(file, IMPORT_EACH);
  await takeDrift(dir);
  writeFileSync(file, readFileSync(file, 'utf8').replace('legacy = 320', 'legacy = 320, cloud = 322'));
  const { read, blockers } = await takeDrift(dir);
  expect(blockers).toEqual([]);
  const { instances } = JSON.parse(read('terraform.tfstate')).resources[0];
  expect(instances.map(({ index_key: key, attributes }) => `${key} ${attributes.vm_id}`)).toEqual([
    'legacy 320',
    'cloud 322',
  ]);
});

test('an import block without a resource block is refused', async () => {
  const dir = drifted('imports/bpg-generated');
  rmSync(join(dir, 'generated.tf'));
  await expect(takeDrift(dir)).rejects.toThrow('The import block has no resource block. Add an empty one');
});

test('an older bpg blocks until Proxmox spells out what it misreads', async () => {
  const dir = drifted('imports/bpg-old-release');
  expect((await takeDrift(dir)).script).toContain(
    'qm set 320 --keyboard en-us --agent 1,type=virtio --vga std,memory=16',
  );
  changeCluster(dir, ({ set }) => {
    set(320, { keyboard: 'en-us', agent: '1,type=virtio', vga: 'std,memory=16' });
    set(321, { keyboard: 'en-us', vga: 'std,memory=16' });
    set(322, { keyboard: 'en-us' });
  });
  const { status, read } = await takeDrift(dir);
  expect([status, read()]).toEqual(['written', expect.stringMatching(/pool_id += "prod"/)]);
});

test('plain fix names the way', async () => {
  expect((await fixFolder(drifted('imports/bpg-by-command'), { write: false })).said('drift/imported')).toContain(
    'tfpx fix --drift',
  );
});

test.each([
  ['bpg', /tpm_state \{/],
  ['telmate', /efidisk \{/],
])('upgrade --to %s settles them too', async (to, declared) => {
  const { files, blocked } = await migrateFolder(drifted(`imports/${to}-by-command`), { to });
  expect(blocked).toEqual([]);
  expect(files['main.tf']).toMatch(declared);
  expect(files['main.tf']).not.toContain('target_nodes');
});
