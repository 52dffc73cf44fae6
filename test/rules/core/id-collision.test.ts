import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

const replaced = (actions, vm_id) =>
  lintEntries(entry(VM, actions, { before: { vm_id: 120 }, after: { vm_id }, action_reason: 'replace_by_request' }));

test('creating first under the same id fails', () => {
  expect(replaced('create,delete', 120)).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: expect.arrayContaining(['core/id-collision']),
  });
});

test.each([
  ['create,delete', 121],
  ['create,delete', undefined],
  ['delete,create', 120],
])('%s with the new id %s loses the guest', (actions, vmid) => {
  const { impact, rules } = replaced(actions, vmid);
  expect(impact).toBe('loss');
  expect(rules).not.toContain('core/id-collision');
});
