import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';

test('is the only cause given, and a hazard only for a guest', () => {
  const replaced = (address) => lintEntries(entry(address, 'delete,create', { action_reason: 'replace_by_triggers' }));
  expect(replaced('null_resource.a')).toMatchObject({
    rules: ['core/replace-triggered'],
    verdict: 'real',
    impact: 'change',
  });
  expect(replaced('proxmox_vm.a')).toMatchObject({
    rules: ['core/replace-triggered'],
    verdict: 'hazard',
    impact: 'loss',
  });
});
