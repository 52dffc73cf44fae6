import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withCluster } from '../../../lab/simulator/open.js';
import { recording } from '../../support/folders.ts';
import { editAttributes, migrateFolder, migrateModule } from '../../support/migrations.ts';
import { setEnv } from '../../support/programs.ts';
import { copyOf, migrated, objectsOf, squeezed, STATE } from './support.ts';

const HA = 'high-availability';
const entries = ({ state }) => objectsOf(state, /haresource/);

describe('to bpg', () => {
  test('each guest under HA gets an entry in state, under the key that its block gives it', async () => {
    const result = await migrated(HA);
    expect(result.blockers).toEqual([]);
    expect(entries(result)).toEqual({
      'proxmox_haresource.app["db"]': {
        ...{ id: 'vm:110', resource_id: 'vm:110', type: 'vm', state: 'started', group: 'prod' },
        ...{ comment: null, failback: null, max_relocate: null, max_restart: null },
        provider: 'provider["registry.terraform.io/bpg/proxmox"]',
        dependencies: ['proxmox_virtual_environment_vm.app'],
      },
      'proxmox_haresource.app_ct["1"]': expect.objectContaining({ id: 'ct:211', group: null }),
      'module.dns.proxmox_haresource.this[0]': expect.objectContaining({ id: 'ct:220', group: 'prod' }),
    });
  });

  test('the same inputs decide which guests have one', async () => {
    const { files } = await migrated(HA);
    expect(squeezed(files['main.tf'])).toContain(
      'for_each = { for key, value in var.vms : key => value if value.ha } resource_id = "vm:${proxmox_virtual_environment_vm.app[each.key].vm_id}" state = "started" group = "prod"',
    );
    expect(files['main.tf']).toContain('{ for index in range(2) : index => index if !(index == 0) }');
    expect(squeezed(files['modules/ct/main.tf'])).toMatch(
      /count = var.ha_state != null && var.ha_state != "" \? 1 : 0 .* state = var.ha_state group = var.ha_group == "" \? null : var.ha_group/,
    );
  });

  test('a second run changes nothing', async () => {
    const dir = copyOf(HA);
    (await migrateFolder(dir, { to: 'bpg' })).write();
    expect(await migrateFolder(dir, { to: 'bpg' })).toMatchObject({ blockers: [], files: {}, states: [] });
  });

  test('HCL that was converted ahead of its state gives the same entries', async () => {
    const dir = copyOf(HA);
    const first = await migrateFolder(dir, { to: 'bpg', keeps: 'config' });
    first.write();
    const second = await migrateFolder(dir, { to: 'bpg' });
    expect([second.blockers, second.files, entries(second)]).toEqual([[], {}, entries(first)]);
    expect(entries(await migrateFolder(dir, { to: 'bpg', keeps: 'state' }))).toEqual(entries(first));
    expect(Object.keys(entries(second))).toHaveLength(3);
  });

  test('what the cluster has beyond the HCL is written into it', async () => {
    const cluster = JSON.parse(readFileSync(recording('resources', HA, 'world.json'), 'utf8'));
    Object.assign(cluster.ha[110], { group: 'gold', max_restart: 3 });
    const { files, state } = await withCluster(cluster, ({ env }) => {
      for (const name of ['PM_API_URL', 'PM_USER', 'PM_PASS', 'PM_TLS_INSECURE']) setEnv(name, env[name]);
      return migrated(HA, {}, { guestConfigs: undefined, fromApi: true });
    });
    expect(squeezed(files['main.tf'])).toMatch(/group = "gold" max_restart = /);
    expect(entries({ state })['proxmox_haresource.app["db"]']).toMatchObject({ group: 'gold', max_restart: 3 });
  });

  test('a passing state of the HA manager is not taken for the requested one', async () => {
    const stopping = editAttributes((guest) => guest.hastate && (guest.hastate = 'request_stop'));
    const result = await migrated(HA, { [STATE]: stopping });
    expect(Object.values(entries(result)).map(({ state }) => state)).toEqual(['started', 'started', 'started']);
  });

  test('without HCL, the report gives the resource to import', async () => {
    const result = await migrated(HA, {}, { keeps: 'state', hcl: false });
    expect(entries(result)).toEqual({});
    expect(result.notes.map(({ help }) => help).join()).toContain('import it with the id vm:110');
  });

  const converted = async (body: string) => {
    const block = `resource "proxmox_vm_qemu" "a" {\n  name = "a"\n  target_node = "pve1"\n${body}\n}\n`;
    const { hcl, blockers } = await migrateModule(`variable "on" {}\n${block}`, { to: 'bpg' });
    expect(blockers).toEqual([]);
    return squeezed(hcl).split('resource "proxmox_haresource" "a" ')[1];
  };

  test.each([
    [
      'hastate = "enabled"\nhagroup = ""',
      '{ resource_id = "vm:${proxmox_virtual_environment_vm.a.vm_id}" state = "started" lifecycle',
    ],
    [
      'count = 3\nhastate = var.on ? "started" : ""',
      'count = var.on ? 3 : 0 resource_id = "vm:${proxmox_virtual_environment_vm.a[count.index]',
    ],
    ['hastate = (\nvar.on\n&& true ? "started"\n: null\n)', 'count = (var.on && true) ? 1 : 0'],
    ['hastate = "started"\nhagroup = var.on ? "a" : ""', 'group = var.on ? "a" : null'],
    ['hastate = "started"\nlifecycle {\nignore_changes = [hastate]\n}', 'ignore_changes = [state]'],
    ['provider = proxmox.b\nhastate = "started"', '{ provider = proxmox.b resource_id'],
  ])('%j', async (body, expected) => expect(await converted(body)).toContain(expected));

  test('an empty hastate makes no resource', async () => {
    expect(await converted('hastate = var.on ? "" : null\nhagroup = "a"')).toBeUndefined();
  });
});

describe('to Telmate', () => {
  test('a VM in a group stops the way to a release that never reads it, and containers do not', async () => {
    const { blockers } = await migrated(HA, {}, { to: 'telmate' });
    expect(blockers).toMatchObject([
      {
        rule: 'telmate/ha-group',
        address: 'proxmox_vm_qemu.app["db"]',
        location: { line: 14 },
        help: expect.stringContaining('Use --to telmate@3.0.2-rc09, or --to bpg.'),
      },
    ]);
  });

  test('each way out goes through', async () => {
    const ignoring = (text) => text.replace('  disks {', '  lifecycle {\n    ignore_changes = [hagroup]\n  }\n\n$&');
    expect((await migrated(HA, { 'main.tf': ignoring }, { to: 'telmate' })).blockers).toEqual([]);
    expect((await migrated(HA, {}, { to: 'telmate@3.0.2-rc09' })).blockers).toEqual([]);
  });
});

test.each(['bpg', 'telmate@3.0.2-rc09'])(
  'from a release that never read the group, %s keeps that of the HCL',
  async (to) => {
    const dir = copyOf(HA, {
      'main.tf': (text) => text.replace(/ +hagroup.*\n/, ''),
      [STATE]: editAttributes((guest) => guest.name && (guest.hagroup = '')),
    });
    (await migrateFolder(dir)).write();
    const hcl = readFileSync(join(dir, 'main.tf'), 'utf8');
    writeFileSync(join(dir, 'main.tf'), hcl.replace('  hastate', '  hagroup = each.value.ha ? "prod" : null\n$&'));
    const { state, blockers, files } = await migrateFolder(dir, { to });
    expect(blockers).toEqual([]);
    expect(files['main.tf']).toMatch(/group += .*"prod"/);
    expect(JSON.stringify(objectsOf(state, /haresource|qemu/))).toMatch(
      /"(ha)?group":"prod"[^}]*"id":"(vm:|pve1\/qemu\/)110"/,
    );
  },
);
