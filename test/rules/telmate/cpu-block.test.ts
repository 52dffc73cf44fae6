import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('cpu-block');
const drop = (cores) => lintUpdate('rc07', { cpu: [{ cores, sockets: 1, type: 'host', limit: 0 }] }, { cpu: [] });

test('a block of defaults is noise, and any other is reset', () => {
  expect(drop(1)).toMatchObject({ rules: ['telmate/cpu-block'], verdict: 'noise', impact: 'none' });
  expect(drop(4)).toMatchObject({ verdict: 'real', impact: 'restart' });
});

test('either spelling satisfies lint-config', async () => {
  expect(await inConfig('rc07', '')).toEqual(['noise']);
  for (const body of ['cpu {}', 'cores = 2']) expect(await inConfig('rc07', body)).toEqual([]);
});
