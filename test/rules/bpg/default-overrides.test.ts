import { expect, test } from 'vitest';
import { lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('an omitted rombar and an inherited display really change', async () => {
  expect(await lintCase('bpg-rombar-omitted')).toMatchObject({
    verdict: 'real',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/default-overrides']),
  });
  expect(await lintCase('bpg-clone-inherits-vga')).toMatchObject({
    verdict: 'real',
    impact: 'restart',
    rules: expect.arrayContaining(['bpg/default-overrides']),
  });
});

test('100 CPU units are a default only on some releases', () => {
  const rulesOn = (version: string) => lintVm({ cpu: [{ units: 1024 }] }, { cpu: [{ units: 100 }] }, { version }).rules;
  expect(rulesOn('0.85.0')).toContain('bpg/default-overrides');
  expect(rulesOn('0.89.0')).not.toContain('bpg/default-overrides');
});
