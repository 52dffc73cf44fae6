import { expect, test } from 'vitest';
import { configVerdicts, lintCreate } from '../../support/telmate.ts';

const inConfig = configVerdicts('started-twice');

test('a container that starts at once fails in some releases', () => {
  const create = (release, start) => lintCreate(release, { start }, { container: true }).impact;
  expect([create('rc6', true), create('rc6', false), create('rc8', true)]).toEqual(['fail', 'change', 'change']);
});

test('so does a running VM that is no clone in 3.0.2-rc08', () => {
  expect(
    [{}, { power_state: 'stopped' }, { clone: 'base' }].map((vm) => lintCreate('rc08', vm).says('started-twice')),
  ).toEqual(['hazard', undefined, undefined]);
});

test('lint-config is silent once the guest exists', async () => {
  expect(await inConfig('rc6', 'start = true', { container: true })).toEqual(['hazard']);
  expect(await inConfig('rc6', 'start = true', { container: true, state: { id: 'pve1/lxc/100' } })).toEqual([]);
});
