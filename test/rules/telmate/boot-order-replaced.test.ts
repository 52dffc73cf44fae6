import { expect, test } from 'vitest';
import { lintUpdate } from '../../support/telmate.ts';

test('the old form names no disk without a bootdisk', () => {
  const reset = (bootdisk) => lintUpdate('2.9.11', { boot: 'order=scsi0', bootdisk }, { boot: 'c' }).verdict;
  expect([reset(''), reset('scsi0')]).toEqual(['hazard', 'real']);
});
