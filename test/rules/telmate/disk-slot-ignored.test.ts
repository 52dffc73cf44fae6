import { expect, test } from 'vitest';
import { configVerdicts, lintBlock, lintUpdate, oldDisk } from '../../support/telmate.ts';

const inConfig = configVerdicts('disk-slot-ignored');

test('slot is noise in 2.x, and the size beside it real', () => {
  const result = lintUpdate('2.9.14', { disk: [oldDisk(0)] }, { disk: [{ ...oldDisk(0), slot: 1, size: '30G' }] });
  expect([result.verdictAt('disk[0].slot'), result.verdictAt('disk[0].size')]).toEqual(['noise', 'real']);
});

test('--fix removes a slot that is not the position', async () => {
  const block = (slot) => `disk {\nslot = ${slot}\ntype = "scsi"\n}`;
  expect((await lintBlock('disk-slot-ignored', '2.9.14', block(1))).fixed).not.toContain('slot');
  expect(await inConfig('2.9.14', block(0))).toEqual([]);
});
