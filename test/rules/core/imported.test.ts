import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';

const imported = (actions) => lintEntries(entry('proxmox_vm.a', actions, { importing: { id: 'pve1/100' } }));

test('an import alone changes nothing', () => {
  expect(imported('no-op')).toMatchObject({ rules: ['core/imported'], verdict: 'real', impact: 'none' });
});

test('an import that is replaced at once loses the guest', () => {
  const { finding, impact } = imported('delete,create');
  expect([finding('core/imported').verdict, impact]).toEqual(['hazard', 'loss']);
});
