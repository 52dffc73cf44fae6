import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';

test('a sensitive value in plan text is real, and the finding says how to know more', async () => {
  const { findings } = await lintCase('core/sensitive-tf1.11', { input: 'text' });
  expect(findings).toContainEqual(
    expect.objectContaining({
      rule: 'core/hidden-difference',
      address: 'terraform_data.nested',
      verdict: 'real',
      help: expect.stringContaining('show -json'),
    }),
  );
});

test('no rule can make noise of what is hidden', async () => {
  const hide = (_, plan) => {
    plan.changes = plan.changes.filter(({ address }) => address === 'terraform_data.whitespace');
    plan.changes[0].hidden.inexact.push(['input']);
  };
  const { verdictAt, rules } = await lintCase('core/values-tf1.11', { input: 'text', edit: hide });
  expect(verdictAt('input')).toBe('real');
  expect(rules).not.toContain('core/json-respelled');
});
