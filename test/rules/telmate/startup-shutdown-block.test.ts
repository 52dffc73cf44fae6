import { expect, test } from 'vitest';
import { configVerdicts, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('startup-shutdown-block');
const drop = (order) =>
  lintUpdate(
    'rc07',
    { startup_shutdown: [{ order, startup_delay: -1, shutdown_timeout: -1 }] },
    { startup_shutdown: [] },
  );

test('a block of defaults is noise, and one with an order is real', () => {
  expect([drop(-1).says('startup-shutdown-block'), drop(0).verdict]).toEqual(['noise', 'real']);
});

test('either spelling satisfies lint-config', async () => {
  expect(await inConfig('rc07', '')).toEqual(['noise']);
  for (const body of ['startup_shutdown {}', 'startup = "order=1"']) expect(await inConfig('rc07', body)).toEqual([]);
});
