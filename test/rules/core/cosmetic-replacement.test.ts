import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';
import { lintCase } from '../../support/plans.ts';

const replaced = (policy) =>
  lintEntries(
    entry('x_y.a', 'delete,create', { before: { policy: '{"a": 1}' }, after: { policy }, replace_paths: [['policy']] }),
  );

test('a false diff that forces a replacement is no longer noise, and gets the value to write', () => {
  const { findings, verdictAt } = replaced('{"a":1}');
  expect(findings).toMatchObject([
    { rule: 'core/cosmetic-replacement', help: expect.stringContaining('write policy = "{\\"a\\": 1}"') },
  ]);
  expect(verdictAt('policy')).toBe('real');
});

test('a real edit is not called cosmetic', () => {
  expect(replaced('{"a":2}').rules).toEqual(['core/forced-replacement']);
});

test('for a guest it is a hazard', async () => {
  const { finding } = await lintCase('bpg-keys-newline-replaces');
  expect(finding('core/cosmetic-replacement').verdict).toBe('hazard');
});
