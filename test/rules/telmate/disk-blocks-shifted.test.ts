import { expect, test } from 'vitest';
import { lintUpdate, oldDisk } from '../../support/telmate.ts';

const before = { disk: [oldDisk(0), oldDisk(1, { size: '5G' }), oldDisk(2, { size: '9G' })] };

test('a block removed from the middle grows the wrong disk', () => {
  expect(
    lintUpdate('2.9.14', before, { disk: [oldDisk(0), oldDisk(1, { size: '9G' })] }).says('disk-blocks-shifted'),
  ).toBe('real');
});

test('the last block shifts nothing', () => {
  expect(lintUpdate('2.9.14', before, { disk: before.disk.slice(0, 2) }).verdict).toBe('noise');
});
