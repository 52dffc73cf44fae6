import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import plugin from '../../../examples/policy.mjs';
import { recording } from '../../support/folders.ts';
import { library } from '../../support/library.ts';
import { project } from '../../support/policy.ts';

const { testRule } = library;
const [backups] = plugin.rules;
const BPG = 'proxmox_virtual_environment_vm';

describe('the example rule', () => {
  const vms = {
    'bpg/proxmox@0.111.1': (tag: string, backup: boolean) => ({
      type: BPG,
      values: { tags: [tag], disk: [{ interface: 'scsi0', size: 8, datastore_id: 'ceph', backup }] },
    }),
    'telmate/proxmox@3.0.2-rc07': (tag: string, backup: boolean) => ({
      type: 'proxmox_vm_qemu',
      values: { tags: `web;${tag}`, disk: [{ slot: 'scsi0', type: 'disk', size: '8G', storage: 'ceph', backup }] },
    }),
  };
  const messagesOf = async (given) => (await testRule(backups, given)).map(({ path, message }) => `${path} ${message}`);
  const FOUND = ['disk[0] scsi0 of this production VM is left out of backups.'];

  test.each(Object.entries(vms))('holds for creates and updates under %s', async (provider, vm) => {
    const check = (before, { type, values }, action?) =>
      messagesOf({ provider, change: { type, action, before: before?.values, after: values } });
    expect(await check(undefined, vm('Production', false))).toEqual(FOUND);
    expect(await check(undefined, vm('production', true))).toEqual([]);
    expect(await check(undefined, vm('test', false))).toEqual([]);
    expect(await check(vm('production', true), vm('production', false))).toEqual(FOUND);
    expect(await check(vm('production', true), vm('production', false), 'replace')).toEqual(FOUND);
    expect(await check(vm('test', false), vm('production', false))).toEqual(FOUND);
    expect(await check(vm('production', false), vm('production', true))).toEqual([]);
  });

  test('holds for HCL, and says nothing of a value that is not known', async () => {
    const hcl = (backup: string) =>
      `variable "open" {}\nresource "${BPG}" "db" {\n tags = ["production"]\n disk {\n interface = "scsi0"\n ${backup}\n }\n}`;
    expect(await messagesOf({ hcl: hcl('backup = false') })).toEqual(FOUND);
    expect(await messagesOf({ hcl: hcl('') })).toEqual([]);
    expect(await messagesOf({ hcl: hcl('backup = var.open') })).toEqual([]);
  });

  test('is the one that the manual shows', () => {
    const code = readFileSync('examples/policy.mjs', 'utf8');
    expect(readFileSync('docs/own-rules.md', 'utf8')).toContain(code.slice(code.indexOf('/**')));
  });
});

describe('the predicted guest', () => {
  async function guestIn(given) {
    const seen = [];
    const note = ({ guest }) => void seen.push(guest);
    await testRule({ ...backups, types: undefined, checkPlan: note, checkConfig: note }, given);
    return seen.findLast(Boolean);
  }
  const recorded = (name: string) => guestIn({ plan: recording(name) });
  const backupsOf = ({ drives }) =>
    Object.fromEntries(drives.filter(({ kind }) => kind === 'disk').map(({ slot, options }) => [slot, options.backup]));

  test('has what an update changes, and what it leaves', async () => {
    const guest = await recorded('plans/telmate-backup-switched-off/plan.json');
    expect(guest).toMatchObject({ isPartial: false, settings: { memory: '4096', onboot: '0', node: 'pve1' } });
    expect(guest.nics).toMatchObject([{ slot: 'net0', options: { bridge: 'vmbr0' } }]);
    expect(backupsOf(guest)).toEqual({ scsi0: '1', scsi1: '0' });
  });

  test('lacks an edit that the provider never sends', async () => {
    const { drives } = await recorded('plans/telmate-empty-cdrom-not-sent/plan.json');
    expect(drives.map(({ slot }) => slot).sort()).toEqual(['ide2', 'scsi0']);
  });

  test('guesses no default for what the plan hides', async () => {
    const partial = await recorded('plans/telmate-backup-switched-off/plan.txt');
    expect([partial.isPartial, partial.settings.onboot, backupsOf(partial)]).toEqual([true, undefined, { scsi1: '0' }]);
    expect(backupsOf(await recorded('plans/bpg-key-added/plan.json'))).toStrictEqual({ scsi0: undefined });
  });

  test('has null for what is not known yet', async () => {
    const after = { disk: [{ interface: 'scsi0', size: 8 }] };
    const guest = await guestIn({ change: { type: BPG, after, unknown: { tags: true, disk: [{ backup: true }] } } });
    expect([guest.tags, guest.settings.tags, backupsOf(guest)]).toEqual([[], null, { scsi0: null }]);
    expect((await guestIn({ change: { type: BPG, after: {}, unknown: { disk: true } } })).isPartial).toBe(true);
  });

  test("has the provider's defaults for HCL", async () => {
    const guest = await guestIn({
      hcl: `resource "${BPG}" "a" {\n network_device {}\n}`,
      provider: 'bpg/proxmox@0.82.0',
    });
    expect(guest).toMatchObject({ settings: { onboot: '1' }, nics: [{ options: { bridge: 'vmbr0' } }] });
  });

  test('comes from a Pulumi preview', async () => {
    const guest = await recorded('pulumi/seed-memory/preview.json');
    expect([guest.settings.memory, guest.tags, backupsOf(guest)]).toEqual(['1024', ['test'], { scsi0: '1' }]);
  });

  test('is whole for plan text with guest facts', async () => {
    const { at, folder, lintPlan } = project(
      { plugins: ['./policy.mjs'] },
      {
        'policy.mjs': readFileSync('examples/policy.mjs'),
        '100.conf': 'memory: 2048\ntags: production\nscsi0: ceph:vm-100-disk-0,backup=0,size=20G\n',
        plan: `  # ${BPG}.db will be updated in-place
  ~ resource "${BPG}" "db" {
        id   = "100"
      ~ name = "a" -> "b"
        # (24 unchanged attributes hidden)

        # (6 unchanged blocks hidden)
    }

Plan: 0 to add, 1 to change, 0 to destroy.\n`,
      },
    );
    expect((await lintPlan({ plans: [at('plan')] })).rules).not.toContain(backups.id);
    expect((await lintPlan({ guestConfigs: folder })).rules).toContain(backups.id);
  });
});

test.each([
  [{ change: { type: 'example_queue', after: {} } }, 'the checkPlan of acme/production-backups did not run'],
  [{ change: { type: BPG, before: {} } }, 'did not run'],
  [{ hcl: 'resource "example_queue" "jobs" {}' }, 'the checkConfig of acme/production-backups did not run'],
  [{ change: { type: BPG, afer: {} } }, 'Did you mean "after"?'],
  [{}, 'give one of "change", "plan" and "hcl"'],
])('the tester refuses %j', async (given, message) => {
  await expect(testRule(backups, given)).rejects.toThrow(message);
});
