import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

const destroyed = (address) =>
  entry(address, 'delete', { before: { name: 'db' }, after: null, action_reason: 'delete_because_each_key' });

test.each([
  'proxmox_vm_qemu.a',
  'proxmox_lxc.a',
  'proxmox_lxc_disk.a',
  'proxmox_virtual_environment_container.a',
  'proxmox_vm.a',
])('destroying %s is a loss', (address) => {
  const { findings, impact } = lintEntries(destroyed(address));
  expect(findings).toMatchObject([{ verdict: 'hazard', message: expect.stringContaining('for_each') }]);
  expect(impact).toBe('loss');
});

test('destroying anything else is a real change', () => {
  expect(lintEntries(destroyed('proxmox_pool.a'))).toMatchObject({ verdict: 'real', impact: 'change', findings: [] });
});

test.each([
  ['module.db.proxmox_vm_qemu.a', 'db', 'moved block'],
  [VM, 'db', 'tfpx upgrade'],
  ['proxmox_vm_qemu.b', 'web', 'removed block'],
])('beside a new %s named %s, the advice is: %s', (address, name, advice) => {
  const { finding } = lintEntries(
    destroyed('proxmox_vm_qemu.a'),
    entry(address, 'create', { before: null, after: { name } }),
  );
  expect(finding('core/guest-destroyed').help).toContain(advice);
});
