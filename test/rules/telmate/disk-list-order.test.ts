import { expect, test } from 'vitest';
import { lintCase } from '../../support/plans.ts';
import { configVerdicts, lintUpdate, listed, listedCloudInit } from '../../support/telmate.ts';

const inConfig = configVerdicts('disk-list-order');
const before = { disk: [listedCloudInit, listed('scsi0'), listed('scsi1', { size: '50G' })] };

test('another order is noise', () => {
  expect(lintUpdate('rc07', before, { disk: before.disk.toReversed() })).toMatchObject({
    verdict: 'noise',
    impact: 'none',
  });
});

test('an edit among the moves is real', () => {
  const result = lintUpdate('rc07', before, {
    disk: [listed('scsi1', { size: '60G' }), listed('scsi0'), listedCloudInit],
  });
  expect(['disk[0].size', 'disk[0].slot', 'disk[2]'].map(result.verdictAt)).toEqual(['real', 'noise', 'noise']);
});

test('plan text that hides a size is real, and says why', async () => {
  const result = await lintCase('telmate-disk-list-order', { input: 'text' });
  expect([result.verdict, result.findings.some(({ message }) => message.includes('the text hides'))]).toEqual([
    'real',
    true,
  ]);
});

test('lint-config orders slots by number, not as text', async () => {
  const blocks = (...slots) => slots.map((slot) => `disk {\nslot = "${slot}"\n}`).join('\n');
  expect([
    await inConfig('rc07', blocks('scsi10', 'scsi2')),
    await inConfig('rc07', blocks('ide2', 'scsi2', 'scsi10')),
  ]).toEqual([['noise'], []]);
});
