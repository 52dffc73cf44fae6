import { describe, expect, test } from 'vitest';
import { editAttributes, migrateFolder, migrateModule } from '../../support/migrations.ts';
import { copyOf, migrated, objectsOf, squeezed, STATE } from './support.ts';

const DISKS = 'container-disks';
const disks = ({ state }) => Object.keys(objectsOf(state, /lxc_disk/));
const FILES = 'proxmox_virtual_environment_container.files';

describe('to bpg', () => {
  test('a disk leaves the state, and its container has the volume', async () => {
    const result = await migrated(DISKS);
    expect([result.blockers, disks(result)]).toEqual([[], []]);
    expect(objectsOf(result.state, /container/)[FILES].mount_point).toMatchObject([
      { path: '/srv/photos', size: '10G' },
      { path: '/srv/media', size: '20G' },
    ]);
  });

  test('its inputs, comments and references go with it', async () => {
    const hcl = squeezed((await migrated(DISKS)).files['main.tf']);
    expect(hcl).not.toContain('proxmox_lxc');
    expect(hcl).toContain('in var.shares : format("%03d", value.slot)');
    expect(hcl).toMatch(/# Only some nodes keep data\. dynamic "mount_point" \{ for_each = .* if key == each.key \}/);
    expect(hcl).toContain(
      '[for share in local.share_disk : share.mp] depends_on = [proxmox_virtual_environment_container.node]',
    );
    expect(hcl).toContain('value = local.data_disk["a"].volume');
  });

  test('a mount point says what the guest has, although it is ignored', async () => {
    const { noted, blockers } = await migrated(DISKS, {
      'pve/220.conf': (text) => text.replace('size=20G', 'size=30G'),
    });
    expect(blockers).toEqual([]);
    expect(noted).toContain('"30G"');
  });

  test('a disk whose expressions cannot go along is declared as the guest has it', async () => {
    const indirect = (text) =>
      `${text.replace('= proxmox_lxc.files.id', '= local.id')}locals {\n  id = proxmox_lxc.files.id\n}\n`;
    const result = await migrated(DISKS, { 'main.tf': indirect });
    expect([result.blockers, disks(result)]).toEqual([[], []]);
    expect(squeezed(result.files['main.tf'])).toMatch(/mount_point \{[^}]*path = "\/srv\/photos"/);

    const oneMore = (text) => indirect(text).replace('    media ', '    new = { slot = 2, size = "1G" }\n$&');
    expect((await migrated(DISKS, { 'main.tf': oneMore })).blocked.join()).toContain('not in the state yet');
  });

  test('prevent_destroy goes on to protect the volume', async () => {
    const guard = (text) => text.replace('  backup    = true\n', '$&  lifecycle {\n    prevent_destroy = true\n  }\n');
    expect(squeezed((await migrated(DISKS, { 'main.tf': guard })).files['main.tf'])).toContain(
      'lifecycle { prevent_destroy = true }',
    );
  });

  test("a disk of another state's container can stay on Telmate", async () => {
    const edits = { [STATE]: editAttributes((disk) => disk.mp === '/data' && (disk.container = 'pve1/lxc/999')) };
    const { blockers } = await migrated(DISKS, edits);
    expect(blockers).toMatchObject([
      { address: 'proxmox_lxc_disk.data["a"]', help: expect.stringContaining('--only proxmox_lxc.files') },
    ]);
    const result = await migrated(DISKS, edits, { only: ['proxmox_lxc.files', 'proxmox_lxc.node'] });
    expect([result.blockers, disks(result)]).toEqual([[], ['proxmox_lxc_disk.data["a"]']]);
  });

  test('with --only, disks follow their container and cannot go without it', async () => {
    expect(disks(await migrated(DISKS, {}, { only: ['proxmox_lxc.files'] }))).toEqual(['proxmox_lxc_disk.data["a"]']);
    expect((await migrated(DISKS, {}, { only: ['proxmox_lxc_disk.data'] })).blocked.join()).toContain(
      'container stays on Telmate',
    );
  });

  test.each([
    ['', '', 'proxmox_lxc.c.id', 'mount_point { volume'],
    ['count = 2', 'count = 2', 'element(proxmox_lxc.c.*.id, count.index)', 'mount_point { volume'],
    ['for_each = var.m', 'for_each = proxmox_lxc.c', 'each.value.id', 'mount_point { volume'],
    ['for_each = var.m', '', 'proxmox_lxc.c["a"].id', 'for_each = "a" == each.key ? [1] : []'],
    ['', 'count = var.n', '"${proxmox_lxc.c.id}"', 'for_each = range(var.n)'],
  ])('a container with %j and a disk with %j', async (ofContainer, ofDisk, id, expected) => {
    const { hcl, blockers } = await migrateModule(
      `variable "m" {}\nvariable "n" {}\nresource "proxmox_lxc" "c" {\n${ofContainer}\ntarget_node = "pve1"\n}\n` +
        `resource "proxmox_lxc_disk" "d" {\n${ofDisk}\ncontainer = ${id}\nslot = 0\nstorage = "s"\nmp = "/m"\nsize = "1G"\n}\n`,
      { to: 'bpg' },
    );
    expect(blockers).toEqual([]);
    expect(squeezed(hcl)).toContain(expected);
  });
});

describe('to Telmate', () => {
  const toTelmate = (edits = {}, settings = {}) => migrated(DISKS, edits, { to: 'telmate', ...settings });

  test('disks become mountpoint blocks, which are no longer ignored', async () => {
    const dir = copyOf(DISKS);
    const result = await migrateFolder(dir);
    expect([result.blockers, disks(result)]).toEqual([[], []]);
    expect(result.files['main.tf']).not.toMatch(/ignore_changes|mountoptions/);
    expect(objectsOf(result.state, /lxc/)['proxmox_lxc.files'].mountpoint.map(({ mp }) => mp)).toEqual([
      '/srv/photos',
      '/srv/media',
    ]);
    result.write();
    expect(await migrateFolder(dir)).toMatchObject({ blockers: [], files: {}, states: [] });
  });

  test('a container with another mount point keeps its disks, and the block that ends their diff is explained', async () => {
    const result = await toTelmate({ 'pve/220.conf': (text) => `${text}mp5: /mnt/a,mp=/a\n` });
    expect(disks(result)).toEqual(['proxmox_lxc_disk.share["media"]', 'proxmox_lxc_disk.share["photos"]']);
    expect(result.files['main.tf']).toMatch(/# The provider always reads .*\n {2}mountoptions \{\}/);
    expect(result.noted).toContain('crashes when it creates a disk');
  });

  test('a disk that ignores mountoptions stays, and says that it has no backups', async () => {
    const ignoring = (text) =>
      text.replace('  backup    = true\n', '$&  lifecycle {\n    ignore_changes = [mountoptions]\n  }\n');
    const result = await toTelmate({ 'main.tf': ignoring });
    expect(disks(result)).toEqual(['proxmox_lxc_disk.data["a"]']);
    expect(result.files['main.tf']).not.toMatch(/mountoptions \{|backup += true/);
    expect(result.noted).toContain('NOT being backed up');
  });

  test.each(['state', 'config'])('the %s alone never loses a disk', async (keeps) => {
    const result = await toTelmate({}, { keeps });
    expect(disks(result)).toHaveLength(3);
    expect(result.files['main.tf']).toContain('resource "proxmox_lxc_disk" "share"');
  });
});
