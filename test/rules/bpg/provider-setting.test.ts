import { expect, test } from 'vitest';
import { lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('a default that a new release adds is noise', async () => {
  expect(await lintCase('bpg-upgrade-adds-default')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/provider-setting']),
  });
});

test("the agent's time-out is noise, and still restarts the VM", () => {
  expect(
    lintVm({ agent: [{ enabled: true, timeout: '15m' }] }, { agent: [{ enabled: true, timeout: '5m' }] }),
  ).toMatchObject({ verdict: 'noise', impact: 'restart', rules: expect.arrayContaining(['bpg/provider-setting']) });
});

test('on_boot, which only sounds like one, is real', () => {
  expect(lintVm({ on_boot: false }, { on_boot: true })).toMatchObject({ verdict: 'real', impact: 'change' });
});
