import { expect, test } from 'vitest';
import { configVerdicts, lintBlock, lintUpdate } from '../../support/telmate.ts';

const inConfig = configVerdicts('cicustom-order');
const replace = (cicustom) =>
  lintUpdate('rc6', { cicustom: 'network=a:n,user=a:u' }, { cicustom }, { forcedBy: [['cicustom']] }).rules;

test('another order is a cosmetic cause of a replacement, and another snippet an edit', () => {
  expect(replace('user=a:u,network=a:n')).toContain('core/cosmetic-replacement');
  expect(replace('user=a:other,network=a:n')).toContain('core/forced-replacement');
});

test('--fix sorts the keys, in the releases that compare text', async () => {
  const body = 'cicustom = "user=a:u,network=a:n"';
  expect(await lintBlock('cicustom-order', 'rc6', body)).toEqual({
    verdicts: ['hazard'],
    fixed: expect.stringContaining('"network=a:n,user=a:u"'),
  });
  expect(await inConfig('rc07', body)).toEqual([]);
});
