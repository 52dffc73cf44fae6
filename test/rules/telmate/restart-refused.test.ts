import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

const raise = (release, values) => lintUpdate(release, { memory: 2048, ...values }, { memory: 4096 }).impact;

test('automatic_reboot = false is an error from 3.0.2-rc05, unless it is made a warning', () => {
  expect(['rc04', 'rc07'].map((release) => raise(release, { automatic_reboot: false }))).toEqual(['change', 'fail']);
  expect(raise('rc07', { automatic_reboot: false, automatic_reboot_severity: 'warning' })).toBe('change');
});

test('3.0.2-rc08 does the opposite of what it is told', () => {
  expect([true, false].map((automatic_reboot) => raise('rc08', { automatic_reboot }))).toEqual(['fail', 'restart']);
});

test('but it shuts down first for a cloud-init change, so nothing is left pending', () => {
  expect(lintUpdate('rc08', { memory: 2048, ciuser: 'a' }, { memory: 4096, ciuser: 'b' }).impact).toBe('restart');
});
