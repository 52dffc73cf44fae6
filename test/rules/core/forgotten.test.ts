import { expect, test } from 'vitest';
import { entry, lintEntries, VM } from '../../support/made-plans.ts';

test('a forgotten guest is not destroyed', () => {
  expect(lintEntries(entry(VM, 'forget', { after: null }))).toMatchObject({
    rules: ['core/forgotten'],
    verdict: 'real',
    impact: 'none',
  });
});
