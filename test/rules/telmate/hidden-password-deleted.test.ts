import { expect, test } from 'vitest';
import { lintUpdate, settled } from '../../support/telmate.ts';

const guests = { 100: settled({ cipassword: '**********' }) };

test('a password that only PVE has is deleted', () => {
  expect(lintUpdate('rc07', { ciuser: 'ops' }, { name: 'b' }, { guests }).verdict).toBe('hazard');
  expect(lintUpdate('rc07', { ciuser: 'ops' }, { name: 'b' }).caveats.join()).toContain('password');
});

test('one that the configuration sets stays', () => {
  expect(lintUpdate('rc07', { cipassword: 'example' }, { name: 'b' }, { guests }).verdict).toBe('real');
});
