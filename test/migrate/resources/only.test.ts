import { expect, test } from 'vitest';
import { upgrade } from '../../../src/api/index.ts';
import { migrateFolder } from '../../support/migrations.ts';
import { copyOf, migrated, objectsOf, squeezed } from './support.ts';

const TWO = 'two-providers';
const FIRST = ['proxmox_lxc.dns', 'module.pair.proxmox_lxc.left'];
const moved = ({ state }) => Object.keys(objectsOf(state, /container/));

test('the named blocks move, and each resource keeps its provider block', async () => {
  const { blockers, state } = await migrated(TWO, {}, { only: FIRST });
  expect(blockers).toEqual([]);
  const providers = Object.entries(objectsOf(state, /./)).map(([address, { provider }]) => [
    address,
    provider.split('io/')[1],
  ]);
  expect(Object.fromEntries(providers)).toEqual({
    'proxmox_virtual_environment_container.dns': 'bpg/proxmox"].edge',
    'proxmox_lxc.proxy': 'telmate/proxmox"]',
    'module.one.proxmox_lxc.this': 'telmate/proxmox"].edge',
    'module.two.proxmox_lxc.this': 'telmate/proxmox"]',
    'module.pair.proxmox_virtual_environment_container.left': 'bpg/proxmox"].edge',
    'module.pair.proxmox_lxc.right': 'telmate/proxmox"].edge',
  });
});

test('both providers are required, configured and passed on, and what stays is not touched', async () => {
  const { files } = await migrated(TWO, {}, { only: FIRST });
  expect(Object.keys(files).sort()).toEqual([
    'main.tf',
    'modules/pair/main.tf',
    'modules/pair/versions.tf',
    'versions.tf',
  ]);
  expect(squeezed(files['versions.tf'])).toContain(
    '"3.0.2-rc04" } bpg = { source = "bpg/proxmox" version = "0.111.1" }',
  );
  expect(squeezed(files['modules/pair/main.tf'])).toContain('container" "left" { provider = bpg ');
  for (const part of [
    'provider "bpg" { alias = "edge" insecure = true }',
    '"dns" { provider = bpg.edge',
    'hostname = "before-${proxmox_virtual_environment_container.dns.initialization[0].hostname}"',
    'from = proxmox_lxc.old to = proxmox_lxc.proxy',
    'providers = { proxmox = proxmox.edge, bpg = bpg.edge }',
  ])
    expect(squeezed(files['main.tf'])).toContain(part);
});

test('a move in stages ends as a move at once does', async () => {
  const [staged, atOnce] = [copyOf(TWO), copyOf(TWO)];
  const texts = {};
  for (const only of [FIRST, FIRST, ['module.one', 'module.two'], undefined]) {
    const result = await migrateFolder(staged, { to: 'bpg', only });
    expect(result.blockers).toEqual([]);
    Object.assign(texts, result.files);
    result.write();
  }
  expect(texts).toEqual((await migrateFolder(atOnce, { to: 'bpg' })).files);
});

test('a module that moves whole keeps one name, unless it is passed its providers', async () => {
  const only = ['module.one', 'module.two'];
  const inherited = { 'main.tf': (text) => text.replace(/ +providers = .*\n/g, '') };
  expect((await migrated(TWO, inherited, { only })).files['modules/ct/versions.tf']).not.toContain('telmate');
  expect((await migrated(TWO, {}, { only })).files['modules/ct/versions.tf']).toMatch(/telmate[^]*bpg = /);
});

test('a module that is called twice moves for both calls or for neither', async () => {
  const { blockers } = await migrated(TWO, {}, { only: ['module.one'] });
  expect(blockers).toMatchObject([
    { rule: 'core/only', location: { line: 3 }, help: expect.stringContaining('--only module.two.proxmox_lxc.this') },
  ]);
  const result = await migrated(TWO, {}, { only: ['module.one', 'module.two.proxmox_lxc.this'] });
  expect([result.blockers, moved(result).length]).toEqual([[], 2]);
});

test.each([
  ['proxmox_lxc.dns[0]', 'Write --only proxmox_lxc.dns.'],
  ['module.one["a"]', 'Write --only module.one.'],
  ['proxmox_lxc.dn', 'matches no Proxmox resource'],
  ['module.on', 'matches no Proxmox resource'],
  ['dns', 'is no address'],
])('--only %s is refused', async (address, message) => {
  await expect(migrated(TWO, {}, { only: [address] })).rejects.toThrow(message);
});

test('it is refused within Telmate, and works on a state alone', async () => {
  await expect(migrated(TWO, {}, { to: 'telmate', only: FIRST })).rejects.toThrow('--only is for --to bpg');
  expect(moved(await migrated(TWO, {}, { only: FIRST, keeps: 'state', hcl: false }))).toHaveLength(2);
});

test('the next command keeps the flag', async () => {
  const dir = copyOf(TWO);
  const { next } = await upgrade({ dirs: [dir], to: 'bpg', only: FIRST, guestConfigs: `${dir}/pve`, verify: false });
  expect(next[0]).toContain(`--only ${FIRST[0]} --only ${FIRST[1]}`);
});

test('a cloud-init image stays on Telmate by the flags that its blocker gives', async () => {
  const { blockers } = await migrated('cloud-init-disk');
  expect(blockers).toMatchObject([
    { address: 'proxmox_cloud_init_disk.seed', message: expect.stringContaining('no counterpart') },
  ]);
  const only = [...blockers[0].help.matchAll(/--only (\S+\w)/g)].map(([, address]) => address);
  const result = await migrated('cloud-init-disk', {}, { only });
  expect(result.blockers).toEqual([]);
  expect(result.files['main.tf']).toMatch(/file_id += proxmox_cloud_init_disk.seed.id/);
  expect(objectsOf(result.state, /disk/)['proxmox_cloud_init_disk.seed'].provider).toContain('telmate');
});
