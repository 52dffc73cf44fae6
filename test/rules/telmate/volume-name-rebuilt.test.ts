import { expect, test } from 'vitest';
import { disk, lintUpdate, settled, tree } from '../../support/telmate.ts';

const limit = (release, volume) =>
  lintUpdate(release, tree({ scsi0: disk() }), tree({ scsi0: disk({ iops_r_burst: 50 }) }), {
    guests: { 100: settled({ scsi0: `${volume},size=20G` }) },
  });

test('an option of a volume with its own name cannot be changed', () => {
  expect(limit('rc6', 'ceph:vm-100-data')).toMatchObject({ verdict: 'hazard', impact: 'fail' });
});

test('the usual name, and a later release, are fine', () => {
  expect([limit('rc6', 'ceph:vm-100-disk-3').verdict, limit('rc07', 'ceph:vm-100-data').verdict]).toEqual([
    'real',
    'real',
  ]);
});
