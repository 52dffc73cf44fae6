import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

test('reboot_required going unknown is real only if it was true', () => {
  const refresh = (reboot_required) =>
    lintUpdate('rc07', { reboot_required }, { reboot_required: undefined }, { unknown: { reboot_required: true } });
  expect(refresh(true)).toMatchObject({ verdict: 'real', impact: 'restart' });
  expect(refresh(false)).toMatchObject({ verdict: 'noise', impact: 'none' });
});
