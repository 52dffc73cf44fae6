import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

const destroyed = (protection) => lintEntries(entry(VM, 'delete', { before: { protection }, after: null }));

test('destroying a protected guest fails, and is still a hazard', () => {
  expect(destroyed(true)).toMatchObject({
    verdict: 'hazard',
    impact: 'fail',
    rules: ['core/guest-destroyed', 'core/protected-guest'],
  });
  expect(destroyed(false)).toMatchObject({ verdict: 'hazard', impact: 'loss', rules: ['core/guest-destroyed'] });
});
