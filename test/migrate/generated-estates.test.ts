import { expect, test } from 'vitest';
import { upgrade } from '../../src/api/index.ts';
import { estateCopy, type Edits, migrateRecorded } from '../support/migrations.ts';
import { withKeys } from './bpg/support.ts';

// Each value here is what the real provider planned or stored after the migration.
const migrateTo = (to: string, name: string, edits: Edits = {}) =>
  migrateRecorded(`../generated-estates/${name}`, edits, { to });

test('3.x does not ask the agent of a VM whose cloud-init drive sets no address, and the output follows', async () => {
  const { state, noted } = await migrateTo('telmate', 'cloud-init-drive-unused');
  expect(state.outputs.web_address.value).toEqual(['', '']);
  expect(noted).toContain('default_ipv4_address and ssh_host become empty');
});

test("a stopped VM's address is empty, and not null", async () => {
  expect((await migrateTo('telmate', 'never-started')).state.outputs.node_address.value).toBe('');
});

test('under bpg, an address that Telmate never recorded is the fixed one', async () => {
  const { state, unverified } = await migrateTo('bpg', 'address-not-recorded');
  expect([state.outputs.web_host.value, unverified]).toEqual(['192.0.2.62', []]);
});

test.each(['telmate', 'bpg'])('an output that only the agent can fill needs the verification plan (%s)', async (to) => {
  const leased = withKeys({ ipconfig0: 'ip=dhcp' });
  const dir = estateCopy('../generated-estates/address-not-recorded', {
    'pve/200.conf': leased,
    'pve/201.conf': leased,
  });
  const { blockers } = await upgrade({ dirs: [dir], to, guestConfigs: `${dir}/pve`, verify: false });
  expect(blockers).toMatchObject([{ rule: 'core/outputs', message: expect.stringContaining('"web_host"') }]);
});

test('a CD entry of the disk list has in state the format that its dynamic block gives it', async () => {
  const { attributes, files } = await migrateTo('telmate', 'rc4-cd-in-disk-list');
  expect(files['main.tf']).toContain('coalesce(try(disk.value.format, null), "raw")');
  expect(attributes[0].disk[0]).toMatchObject({ type: 'cdrom', format: 'raw' });
});

test('cloud-init settings that Telmate left on a VM with no such drive do not stop the move to bpg', async () => {
  const { blockers, attributes, noted } = await migrateTo('bpg', 'rc4-cd-in-disk-list');
  expect([blockers, attributes[0].initialization[0].datastore_id]).toEqual([[], '']);
  expect(noted).toContain('a new VM would FAIL');
});

test("3.0.1-rc4's own empty password is named as that", async () => {
  const { blockers } = await migrateTo('telmate', 'rc4-empty-password');
  expect(blockers).toMatchObject(
    [200, 201].map((vmid) => ({
      message: expect.stringContaining('empty cloud-init password'),
      onNode: { commands: [`qm set ${vmid} --delete cipassword`] },
    })),
  );
});

test('tags that would be a lasting diff after the first update stop the upgrade, and their look-alikes do not', async () => {
  const { blockers } = await migrateTo('telmate', 'tags-with-commas');
  expect(blockers).toMatchObject([{ onNode: { commands: ["qm set 202 --tags 'dmz;db;Linux'"] } }]);
  for (const tags of ['dmz;db;Linux', 'dmz,db,linux'])
    expect((await migrateTo('telmate', 'tags-with-commas', { 'pve/202.conf': withKeys({ tags }) })).blockers).toEqual(
      [],
    );
});

test('a change made in Proxmox that may be pending needs the verification plan, and one that is live at once does not', async () => {
  const drifted = (keys, to = 'telmate') =>
    migrateTo(to, 'cloud-init-drive-unused', { 'pve/200.conf': withKeys(keys) });
  expect((await drifted({ memory: '6144' })).unverified).toMatchObject([{ rule: 'core/pending-changes' }]);
  expect((await drifted({ ide1: 'none,media=cdrom' })).unverified).toMatchObject([
    { message: expect.stringContaining('ide1') },
  ]);
  expect((await drifted({ onboot: '1', scsi5: 'local-zfs:vm-200-disk-5,size=2G' })).unverified).toEqual([]);
  expect((await drifted({ memory: '6144' }, 'bpg')).unverified).toEqual([]);
});

test('a change that is known to be pending is ended by a restart', async () => {
  const edits = { 'pve/200.conf': (text) => `${text}\n[PENDING]\nmemory: 6144\n` };
  const { unverified } = await migrateTo('telmate', 'cloud-init-drive-unused', edits);
  expect(unverified).toMatchObject([{ onNode: { commands: ['qm reboot 200'] } }]);
});

test('a mount point after a gap, which Telmate does not read, is left out of HCL and state', async () => {
  const edits = { 'pve/210.conf': withKeys({ mp5: 'local-zfs:subvol-210-disk-9,mp=/mnt/extra,size=20G' }) };
  const { blockers, files, stateText } = await migrateRecorded('telmate-containers', edits);
  expect([blockers, JSON.stringify([files, stateText]).includes('/mnt/extra')]).toEqual([[], false]);
});

test.each(['telmate', 'bpg'])(
  'an output that holds a MAC address as rc6 first stored it follows the guest (%s)',
  async (to) => {
    const macOf = async (edits: Edits) =>
      (await migrateTo(to, 'output-with-capital-mac', edits)).state.outputs.web_mac.value[0];
    expect(await macOf({})).toBe('bc:24:11:75:c7:b2');
    const stale = { 'terraform.tfstate': (text: string) => text.replace('BC:24:11:75:C7:B2', 'BC:24:11:00:00:01') };
    expect(await macOf(stale)).toBe('BC:24:11:00:00:01');
  },
);
