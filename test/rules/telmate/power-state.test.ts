import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('power-state');

test('an omitted state is noise on a running VM, and starts a stopped one', () => {
  const omit = (vm_state) => lintUpdate('rc08', { vm_state }, { vm_state: null });
  expect([omit('running').says('power-state'), omit('stopped').verdict]).toEqual(['noise', 'real']);
});

test('lint-config finds the missing default and "started"', async () => {
  expect([await inConfig('rc08', ''), await inConfig('rc07', 'vm_state = "started"')]).toEqual([['noise'], ['noise']]);
  expect([await inConfig('rc08', 'power_state = "running"'), await inConfig('rc07', '')]).toEqual([[], []]);
});
