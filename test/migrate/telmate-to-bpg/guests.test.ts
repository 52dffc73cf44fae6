import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editAttributes, estateCopy, migrateFolder } from '../../support/migrations.ts';
import { squeezed, toBpg, withKeys } from '../bpg/support.ts';

const SINGLE = 'telmate-single-vm';
const STATE = 'terraform.tfstate';

test('two templates of one name need --template, and a linked clone tells its own', async () => {
  const twice = { 'pve/9001.conf': withKeys({ name: 'ubuntu-cloud' }) };
  expect((await toBpg(SINGLE, twice)).blockers).toMatchObject([{ path: 'clone' }]);
  expect((await toBpg(SINGLE, twice, { template: ['ubuntu-cloud=9001'] })).attributes[0].clone[0].vm_id).toBe(9001);

  const dir = estateCopy('telmate-no-disk-block');
  rmSync(join(dir, 'pve/9003.conf'));
  expect((await migrateFolder(dir, { to: 'bpg' })).attributes[0].clone[0]).toMatchObject({ vm_id: 9003, full: false });
});

test("the template's node is written where it is known and is another", async () => {
  const dir = estateCopy(SINGLE);
  mkdirSync(join(dir, 'pve/nodes/pve3/qemu-server'), { recursive: true });
  renameSync(join(dir, 'pve/9000.conf'), join(dir, 'pve/nodes/pve3/qemu-server/9000.conf'));
  const { files, attributes } = await migrateFolder(dir, { to: 'bpg' });
  expect(squeezed(files['main.tf'])).toContain('# ubuntu-cloud node_name = "pve3"');
  expect(attributes[0].clone[0].node_name).toBe('pve3');
});

test('an edit that waits to replace a guest stops the migration', async () => {
  const edit = (text) => text.replace('"ubuntu-cloud"', '"rocky-ceph"');
  expect((await toBpg(SINGLE, { 'main.tf': edit })).blockers).toMatchObject([{ path: 'clone' }]);
});

test("a clone's own EFI disk is declared, and what its template gave is not", async () => {
  const edit = withKeys({ efidisk0: 'nfs:100/vm-100-disk-1.raw,efitype=4m,size=1M' });
  const { files } = await toBpg(SINGLE, { 'pve/100.conf': edit });
  expect(squeezed(files['main.tf'])).toContain('efi_disk { datastore_id = "nfs" type = "4m" }');
  expect(files['main.tf']).not.toContain('serial_device');
});

test('high availability that the HCL does not set is reported with the resource to import', async () => {
  const edit = editAttributes((vm) => Object.assign(vm, { hastate: 'started', hagroup: 'rack1' }));
  const { notes, blockers } = await toBpg(SINGLE, { [STATE]: edit });
  expect(blockers).toEqual([]);
  expect(notes.map(({ help }) => help)).toContainEqual(
    expect.stringContaining('resource_id = "vm:100", state = "started", group = "rack1"'),
  );
});

test('a reference into a block that bpg does not store keeps its value', async () => {
  const edit = (text) => `${text}output "os" {\n  value = proxmox_vm_qemu.wiki.searchdomain\n}\n`;
  expect((await toBpg(SINGLE, { 'main.tf': edit })).files['main.tf']).toMatch(
    /value = try\(proxmox_virtual_environment_vm\.wiki\.initialization\[0\]\.dns\[0\]\.domain, (""|null)\)/,
  );
});

test('sensitive keys are respelled, and neither they nor the address get into the HCL or the report', async () => {
  const { files, noted, state } = await toBpg('../bpg-shapes/telmate-mixed-list');
  expect(files['main.tf'].match(/ssh-ed25519|192\.0\.2\.44/g)).toHaveLength(3);
  expect(noted).not.toMatch(/ssh-ed25519|192\.0\.2\.44/);
  const marked = state.resources[0].instances[0].sensitive_attributes.map((path) => path.at(-1).value);
  expect(marked).toEqual(expect.arrayContaining(['address', 'keys']));
});

test.each(['telmate-containers', 'telmate-module-for-each', 'telmate-current', 'bpg-installer-and-clone'])(
  'the state of %s can be migrated alone, or after its HCL',
  async (estate) => {
    const ids = ({ attributes }) => attributes.map(({ id }) => id);
    const whole = await toBpg(estate);
    const alone = await toBpg(estate, {}, { keeps: 'state', hcl: false, guestConfigs: undefined });
    expect([alone.blockers, ids(alone)]).toEqual([[], ids(whole)]);
    expect(alone.stateText).not.toMatch(/telmate|proxmox_vm_qemu|proxmox_lxc/i);

    const dir = estateCopy(estate);
    (await migrateFolder(dir, { to: 'bpg', keeps: 'config' })).write();
    const later = await migrateFolder(dir, { to: 'bpg', keeps: 'state' });
    expect([later.blockers, later.attributes]).toEqual([[], whole.attributes]);
  },
);
