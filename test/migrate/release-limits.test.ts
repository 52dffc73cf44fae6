import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withCluster } from '../../lab/simulator/open.js';
import { readGuestFolder } from '../../src/pve/folder.ts';
import { recording } from '../support/folders.ts';
import { editAttributes, estateCopy, migrateFolder, migrateRecorded } from '../support/migrations.ts';
import { setEnv } from '../support/programs.ts';

const [LOCK, STATE] = ['.terraform.lock.hcl', 'terraform.tfstate'];
const pin = (version: string) => (text: string) => text.replace(/(version\s*= )"[^"]+"/, `$1"${version}"`);
const rulesOf = ({ blockers }) => blockers.map(({ rule }) => rule);

test.each([
  ['the lock file alone', { [LOCK]: pin('3.9.0') }, 'telmate@3.9.0'],
  ['an exact constraint', { 'main.tf': pin('3.0.2-rc10') }, 'telmate@3.0.2-rc10'],
  ['a lower bound', { 'main.tf': pin('~> 3.1') }, 'telmate@3.1.0'],
  ['a schema_version', { [STATE]: editAttributes((_, instance) => (instance.schema_version = 1)) }, 'schema_version 1'],
  ['an unset attribute in state', { [STATE]: editAttributes((values) => (values.novel = null)) }, 'has novel'],
])('a newer Telmate, known by %s, is not downgraded', async (_, edits, words) => {
  const result = await migrateRecorded('telmate-current', edits);
  expect([rulesOf(result), result.files, result.states]).toEqual([['core/downgrade'], {}, []]);
  expect(result.blocked[0]).toContain(words);
});

test("a module's constraint counts too", async () => {
  const dir = estateCopy('telmate-current', { 'main.tf': (text) => `${text}\nmodule "m" {\n  source = "./pve"\n}\n` });
  const entry = 'proxmox = { source = "telmate/proxmox", version = ">= 3.2.0" }';
  writeFileSync(join(dir, 'pve', 'main.tf'), `terraform {\n  required_providers {\n    ${entry}\n  }\n}\n`);
  expect((await migrateFolder(dir)).blocked[0]).toContain('telmate@3.2.0');
});

test('a newer bpg is not downgraded, and naming it leaves its own arguments alone', async () => {
  const dir = estateCopy('telmate-single-vm');
  (await migrateFolder(dir, { to: 'bpg@0.120.0' })).write();
  const refused = await migrateFolder(dir, { to: 'bpg' });
  expect(refused.blockers).toMatchObject([{ help: expect.stringContaining('--to bpg@0.120.0') }]);
  writeFileSync(
    join(dir, 'new.tf'),
    'resource "proxmox_virtual_environment_vm" "b" {\n  node_name = "a"\n  novel = 1\n}\n',
  );
  const named = await migrateFolder(dir, { to: 'bpg@0.120.0' });
  expect([named.blocked, named.states, named.files['main.tf']]).toEqual([[], [], undefined]);
});

test.each([
  ['telmate@3.9.0', 'telmate@3.0.2-rc09'],
  ['bpg@0.120.0', 'bpg@0.111.1'],
])('--to %s pins that release, and otherwise does what --to %s does', async (newer, newest) => {
  const [got, known] = [
    await migrateRecorded('telmate-single-vm', {}, { to: newer }),
    await migrateRecorded('telmate-single-vm', {}, { to: newest }),
  ];
  expect(got.blocked).toEqual([]);
  expect(got.files['main.tf']).toBe(known.files['main.tf'].replace(newest.split('@')[1], newer.split('@')[1]));
  expect(got.attributes).toEqual(known.attributes);
  expect(got.noted).toContain(`${newer} is newer than tfpx knows`);
});

test('a newer Telmate moves to bpg, unless it holds a setting that tfpx does not know', async () => {
  const edits = { 'main.tf': pin('3.9.0'), [LOCK]: pin('3.9.0') };
  const moved = await migrateRecorded('telmate-current', edits, { to: 'bpg' });
  expect(moved.blocked).toEqual([]);
  expect(moved.noted).toContain('telmate@3.9.0 is newer');
  for (const edit of [(values) => (values.novel = 'x'), (values) => (values.cpu[0].novel = true)]) {
    const result = await migrateRecorded('telmate-current', { ...edits, [STATE]: editAttributes(edit) }, { to: 'bpg' });
    expect(result.blocked.join()).toContain('novel');
  }
});

function fromApi(pveMajor: number, to: string, { edits = {}, listed = true } = {}) {
  const cluster = JSON.parse(readFileSync(recording('upgrades', 'telmate-single-vm', 'world.json'), 'utf8'));
  if (!listed) delete cluster.guests[100];
  return withCluster({ ...cluster, version: `${pveMajor}.0.1` }, ({ env }) => {
    for (const name of ['PM_API_URL', 'PM_USER', 'PM_PASS', 'PM_TLS_INSECURE']) setEnv(name, env[name]);
    return migrateRecorded('telmate-single-vm', edits, { to, fromApi: true, guestConfigs: undefined });
  });
}

test('a target that demands VM.Monitor is refused on PVE 9, unless its check is off', async () => {
  expect((await fromApi(9, 'telmate@3.0.1-rc6')).blocked).toEqual([expect.stringContaining('VM.Monitor')]);
  expect((await fromApi(8, 'telmate@3.0.1-rc6')).blocked).toEqual([]);
  expect((await fromApi(9, 'telmate')).blocked).toEqual([]);
  const off = (text: string) =>
    `${text}\nprovider "proxmox" {\n  alias = "b"\n  pm_minimum_permission_check = false\n}\n`;
  expect((await fromApi(9, 'telmate@3.0.1-rc6', { edits: { 'main.tf': off } })).blocked).toEqual([]);
});

test.each(['telmate', 'bpg'])('a guest that the API hides is named, and --from-api is not advised (%s)', async (to) => {
  const { blockers, notes, noted } = await fromApi(8, to, { listed: false });
  expect(noted).toContain('does not list guest 100');
  expect(JSON.stringify([blockers, notes])).not.toContain('--from-api');
});

test('a guest that is being made is passed over, unless it is one to migrate', async () => {
  const dir = estateCopy('telmate-single-vm');
  writeFileSync(join(dir, 'pve', '777.conf'), '# qmclone temporary file\r\nlock: clone\r\n');
  expect(readGuestFolder(join(dir, 'pve')).has(777)).toBe(false);
  expect((await migrateFolder(dir)).blocked).toEqual([]);
  writeFileSync(join(dir, 'pve', '100.conf'), 'lock: create\n');
  await expect(migrateFolder(dir)).rejects.toThrow('Guest 100 is still being made');
});
