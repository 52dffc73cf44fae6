import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

const unknown = (name, options = {}) =>
  lintUpdate(
    'rc07',
    { [name]: 'a', clone: 'a' },
    { [name]: undefined },
    { unknown: { [name]: true }, ...options },
  ).verdictAt(name);

test('an address that the provider reports is noise, and a value of the configuration is real', () => {
  expect([unknown('ssh_host'), unknown('tags'), unknown('boot')]).toEqual(['noise', 'real', 'real']);
});

test('in a replacement, what the provider fills in is noise too', () => {
  expect(['boot', 'ipconfig0'].map((name) => unknown(name, { forcedBy: [['clone']] }))).toEqual(['noise', 'real']);
});
