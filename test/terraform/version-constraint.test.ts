import { expect, test } from 'vitest';
import { exactVersionIn, satisfies } from '../../src/terraform/version-constraint.ts';

test.each([
  ['2.9.14', '~> 2.9', true],
  ['2.10.0', '~> 2.9.1', false],
  ['0.111.1', '~> 0.68', true],
  ['1.0.0', '~> 0.68', false],
  ['0.70.0', '>= 0.68.1, < 0.70', false],
  ['0.69.0', '>=0.68.1,<=0.69.0', true],
  ['0.69.0', '> 0.68, != 0.69.0', false],
  ['3.0.1-rc6', '>= 2.9', false],
  ['3.0.1-rc6', '= 3.0.1-rc6', true],
  ['3.0.1-rc6', '3.0.1-rc4', false],
])('%s against %s is %s', (version, constraint, expected) => {
  expect(satisfies(version, constraint)).toBe(expected);
});

test('finds the exact version among other terms', () => {
  expect(['>= 0.60, 0.68', '=3.0.2-rc07', '~> 2.9'].map(exactVersionIn)).toEqual(['0.68.0', '3.0.2-rc07', undefined]);
});
