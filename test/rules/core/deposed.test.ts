import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

test('a deposed guest is a hazard of its own, beside the current object', () => {
  const { report } = lintEntries(
    entry(VM, 'no-op'),
    entry(VM, 'delete', { before: { vm_id: 101 }, after: null, deposed: '0a1b2c3d' }),
  );
  expect(report.resources).toMatchObject([{ action: 'delete', verdict: 'hazard', impact: 'loss' }]);
  expect(report.findings).toMatchObject([{ rule: 'core/deposed', message: expect.stringContaining('guest 101') }]);
});
