import { expect, test } from 'vitest';
import { formatAddress, parseAddress, parseModuleAddress } from '../../src/hcl/address.ts';

test.each([
  'a.b',
  'a.b[0]',
  'data.a.b["x.y"]',
  'module.m["a\\"]. b"].module.n[2].a.büro["$${x}"]',
  'module.module.a.module',
])('%s reads and prints unchanged', (text) => {
  expect(formatAddress(parseAddress(text))).toBe(text);
});

test('keys are unescaped', () => {
  expect(parseAddress('module.m["a\\n\\u00e9"].a.b[3]')).toEqual({
    modules: [{ name: 'm', key: 'a\né' }],
    mode: 'managed',
    type: 'a',
    name: 'b',
    key: 3,
  });
});

test.each(['', 'a', 'a.b.', 'a.b.c', 'a.b[', 'module.m'])('%j is no resource address', (text) => {
  expect(parseAddress(text)).toBeUndefined();
});

test('a module address holds only calls', () => {
  expect(parseModuleAddress('')).toEqual([]);
  expect(parseModuleAddress('module.a[1].module.b')).toEqual([{ name: 'a', key: 1 }, { name: 'b' }]);
  expect(parseModuleAddress('module.a.x.y')).toBeUndefined();
});
