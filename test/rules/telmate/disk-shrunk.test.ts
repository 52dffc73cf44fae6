import { expect, test } from 'vitest';
import { disk, lintUpdate, listed, oldDisk, tree } from '../../support/telmate.ts';

const resize = (from, to) =>
  lintUpdate('rc6', tree({ sata1: disk({ size: from }) }), tree({ sata1: disk({ size: to }) }));

test('3.x swaps in a blank disk', () => {
  expect(resize('1T', '900G')).toMatchObject({ verdict: 'hazard', impact: 'loss' });
});

test('sizes are compared in bytes', () => {
  expect([resize('900G', '1T').verdict, resize('1T', '1024G').verdict]).toEqual(['real', 'noise']);
});

test('a shrink is found in a list that shifts, even with no line for it', () => {
  const before = { disk: [listed('scsi0'), listed('scsi1', { size: '50G' })] };
  expect(lintUpdate('rc07', before, { disk: [listed('scsi1'), listed('scsi0', { size: '50G' })] }).impact).toBe('loss');
});

test('2.x and containers cannot apply it, and lose nothing', () => {
  expect(lintUpdate('2.9.14', { disk: [oldDisk(0)] }, { disk: [oldDisk(0, { size: '10G' })] })).toMatchObject({
    verdict: 'hazard',
    impact: 'restart',
  });
  expect(
    lintUpdate('rc07', { rootfs: [{ size: '8G' }] }, { rootfs: [{ size: '4G' }] }, { container: true }),
  ).toMatchObject({ verdict: 'hazard', impact: 'none' });
});
