import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('value-refused');

test('a type that PVE does not know fails in the releases that send it', () => {
  const set = (release, qemu_os) => lintUpdate(release, { qemu_os: 'other' }, { qemu_os }).verdict;
  expect([set('2.9.14', 'Linux'), set('2.9.14', 'win11'), set('2.9.11', 'Linux')]).toEqual(['hazard', 'real', 'noise']);
});

test('a balloon may be as large as the memory, and no larger', async () => {
  expect(lintUpdate('rc07', { memory: 2048, balloon: 1024 }, { balloon: 4096 }).impact).toBe('fail');
  expect([
    await inConfig('rc07', 'memory = 512\nballoon = 513'),
    await inConfig('rc07', 'memory = 512\nballoon = 512'),
  ]).toEqual([['hazard'], []]);
});
