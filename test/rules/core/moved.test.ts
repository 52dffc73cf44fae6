import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';

const moved = (actions, policy) =>
  lintEntries(
    entry('x_y.new', actions, { previous_address: 'x_y.old', before: { policy: '[ 1 ]' }, after: { policy } }),
  );

test('a move alone is listed, and changes nothing', () => {
  expect(moved('no-op', '[ 1 ]')).toMatchObject({ rules: ['core/moved'], verdict: 'real', impact: 'none' });
});

test("a move leaves an update's verdict as it is", () => {
  expect([moved('update', '[1]').verdict, moved('update', '[2]').verdict]).toEqual(['noise', 'real']);
});
