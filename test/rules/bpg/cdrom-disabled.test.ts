import { expect, test } from 'vitest';
import { cdrom, ISO, lintVm } from '../../support/bpg.ts';
import { lintCase } from '../../support/plans.ts';

test('up to 0.60.0 a disabled drive is never sent', async () => {
  expect(await lintCase('bpg-cdrom-disabled-perpetual')).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/cdrom-disabled']),
  });
});

test('from 0.60.1 the same block attaches it', async () => {
  expect(await lintCase('bpg-cdrom-disabled-perpetual', { version: '0.60.1' })).toMatchObject({
    verdict: 'real',
    impact: 'change',
    rules: expect.arrayContaining(['bpg/cdrom-disabled']),
  });
});

test('disabling a drive leaves it attached', () => {
  expect(lintVm(cdrom(ISO, { enabled: true }), cdrom(ISO), { version: '0.68.1' })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
    rules: expect.arrayContaining(['bpg/cdrom-disabled']),
  });
});

test('with a blank file too, an old release removes it', () => {
  expect(lintVm(cdrom(ISO, { enabled: true }), cdrom(''), { version: '0.46.6' })).toMatchObject({
    verdict: 'real',
    impact: 'change',
  });
});

test('an enabled drive is real', async () => {
  expect(await lintCase('bpg-cdrom-enabled')).toMatchObject({ verdict: 'real', impact: 'change', rules: [] });
});
