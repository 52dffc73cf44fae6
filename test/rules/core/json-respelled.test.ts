import { expect, test } from 'vitest';
import { entry, lintEntries } from '../../support/made-plans.ts';

const updated = (before, after, address = 'x_y.a') =>
  lintEntries(entry(address, 'update', { before: { text: before }, after: { text: after } }));

test.each([
  ['{"b": 1, "a": [2]}', '{"a":[2],"b":1}'],
  ['{\r\n  "a": "\\u003c"\r\n}', '{"a":"<"}'],
  ['[1.0, 9007199254740993]', '[1,9007199254740993]'],
])('%j is %j', (before, after) => {
  expect(updated(before, after)).toMatchObject({ rules: ['core/json-respelled'], verdict: 'noise', impact: 'none' });
});

test.each([
  ['[1,2]', '[2,1]'],
  ['{"a":1}', '{"a":"1"}'],
  ['{"a":null}', '{}'],
  ['{"a":"x y"}', '{"a":"xy"}'],
  ['[9007199254740993]', '[9007199254740992]'],
  ['[9007199254740993]', '["9007199254740993"]'],
  ['[0.10000000000000000001]', '[0.1]'],
  ['[1e400]', '[1e401]'],
  ['{a: 1}', '{a:1}'],
])('%j is not %j', (before, after) => {
  expect(updated(before, after).verdict).toBe('real');
});

test('Proxmox keeps JSON as text', () => {
  expect(updated('{ }', '{}', 'proxmox_pool.a').verdict).toBe('real');
});
