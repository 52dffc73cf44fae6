import { expect, test } from 'vitest';
import { lintUpdate, oldDisk } from '../../support/telmate.ts';

test('another bus attaches the volume again', () => {
  expect(
    lintUpdate('2.9.14', { disk: [oldDisk(0)] }, { disk: [oldDisk(0, { type: 'virtio' })] }).verdictAt('disk[0].type'),
  ).toBe('hazard');
});

test('so does any update of a VM with a gap in its disk numbers', () => {
  const update = (slot) =>
    lintUpdate('2.9.14', { disk: [oldDisk(0), oldDisk(slot)] }, { name: 'b' }).says('volume-attached-twice');
  expect([update(2), update(1)]).toEqual(['hazard', undefined]);
});
