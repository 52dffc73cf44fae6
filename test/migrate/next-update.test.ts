import { expect, test } from 'vitest';
import { editAttributes, migrateRecorded } from '../support/migrations.ts';
import { withKeys } from './bpg/support.ts';

const withoutLine = (name: string) => (text: string) => text.replace(new RegExp(`^ *${name} *=.*\n`, 'm'), '');
const restartsOf = ({ resources }) => resources.map(({ firstUpdateRestarts }) => firstUpdateRestarts);
const INSTALLED = '../generated-estates/running-without-address';

test('a key that Proxmox lacks and the provider sends restarts that VM alone, and only under Telmate', async () => {
  const edits = { 'pve/301.conf': withKeys({ scsihw: null }) };
  const result = await migrateRecorded('telmate-count-two-buses', edits);
  expect(restartsOf(result)).toEqual([true, false]);
  expect(result.noted).toContain('will restart the guest: it adds "scsihw: lsi".');
  expect(restartsOf(await migrateRecorded('telmate-count-two-buses', edits, { to: 'bpg' }))).toEqual([false, false]);
});

test('a stopped VM is not restarted', async () => {
  const result = await migrateRecorded('../generated-estates/never-started', {
    'pve/200.conf': withKeys({ ostype: null }),
  });
  expect([result.blockers, restartsOf(result)]).toEqual([[], [false, false, false]]);
});

test('a restart that the HCL forbids would fail every update, so the migration stops', async () => {
  const withLines = (lines: string) => ({ 'main.tf': (text) => text.replace(/^ *clone *=/m, `${lines}\n$&`) });
  const { blockers } = await migrateRecorded('telmate-single-vm', withLines('automatic_reboot = false'));
  expect(blockers).toMatchObject([
    { onNode: { commands: ['qm set 100 --ostype other --delete bootdisk', 'qm reboot 100'] } },
  ]);

  const warned = await migrateRecorded(
    'telmate-single-vm',
    withLines('automatic_reboot = false\nautomatic_reboot_severity = "warning"'),
  );
  expect([warned.blockers, restartsOf(warned)]).toEqual([[], [false]]);
  expect(warned.noted).toContain('waiting for a restart');
});

test('a change that the plan would hide stops the migration', async () => {
  const { blockers } = await migrateRecorded('telmate-single-vm', { 'pve/100.conf': withKeys({ shares: '500' }) });
  expect(blockers).toMatchObject([
    {
      rule: 'core/first-update-harms',
      message: expect.stringContaining('deletes shares'),
      onNode: { commands: ['qm set 100 --delete shares'] },
    },
  ]);
});

test.each([
  [{ hostpci0: '0000:01:00.0' }, true],
  [{ usb0: 'host=1-4' }, true],
  [{ args: '-no-hpet' }, true],
  [{ hostpci0: 'mapping=gpu', usb0: 'spice' }, false],
])('with %j, only root@pam can update the VM: %s', async (keys, needsRoot) => {
  const edits = { 'pve/100.conf': withKeys(keys) };
  expect((await migrateRecorded('telmate-no-disk-block', edits)).noted.includes('Only root@pam')).toBe(needsRoot);
  expect((await migrateRecorded('telmate-no-disk-block', edits, { to: 'bpg' })).noted).not.toContain('Only root@pam');
});

test('a Windows VM is said to get its machine pinned, unless it has a version', async () => {
  expect((await migrateRecorded(INSTALLED)).noted).not.toContain('pins this Windows VM');
  const { blockers, noted } = await migrateRecorded(INSTALLED, {
    'main.tf': withoutLine('machine'),
    'pve/200.conf': withKeys({ machine: null }),
  });
  expect([blockers, noted]).toEqual([[], expect.stringContaining('pins this Windows VM')]);
});

test('without guest facts, a VM from 2.x may restart', async () => {
  const settings = { keeps: 'state', hcl: false, guestConfigs: undefined } as const;
  expect(restartsOf(await migrateRecorded('telmate-count-two-buses', {}, settings))).toEqual([true, true]);
  const stopped = { 'terraform.tfstate': editAttributes((vm) => (vm.vm_state = 'stopped')) };
  expect(restartsOf(await migrateRecorded('telmate-rc1-disks', stopped, settings))).toEqual([false, false]);
});

test('a balloon above the memory would fail every update, and one command lowers it', async () => {
  const { blockers } = await migrateRecorded('telmate-single-vm', {
    'pve/100.conf': withKeys({ memory: '512', balloon: '1024' }),
  });
  expect(blockers).toMatchObject([
    { rule: 'core/first-update-harms', onNode: { commands: [expect.stringMatching(/^qm set 100 --balloon 512/)] } },
  ]);
});
