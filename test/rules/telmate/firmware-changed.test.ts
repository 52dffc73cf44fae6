import { expect, test } from 'vitest';
import { lintCreate, lintUpdate } from '../../support/telmate.ts';

test('a VM that changes firmware may not boot', () => {
  expect(lintUpdate('rc07', { bios: 'ovmf' }, { bios: 'seabios' })).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
  });
});

test('a clone may be moved to UEFI, but not away from it', () => {
  const clone = (from, bios) =>
    lintCreate('2.9.14', { clone: 'base', bios }, { guests: { 9000: { name: 'base', bios: from } } }).verdict;
  expect([clone('ovmf', 'seabios'), clone('seabios', 'ovmf')]).toEqual(['hazard', 'real']);
});
